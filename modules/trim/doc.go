// Package trim turns the output of a build into a short digest that holds everything needed to fix it.
//
// A [Trimmer] is an io.Writer. It reads a log of any size in one pass and bounded memory, and gives a
// [Report]: the verdict, the problems in the tool's own words, and counts. [Report.Digest] fits that to a
// budget of characters.
//
//	t := trim.New(trim.Options{Argv: cmd.Args, Dir: dir})
//	cmd.Stdout, cmd.Stderr = t, t
//	cmd.Run()
//	report := t.Finish(trim.ExitOf(cmd.ProcessState))
//	fmt.Print(report.Digest(trim.DigestOptions{}))
//
// Formats are recognised from the text, so make, npm scripts and whole CI jobs work too, and the output of
// an unknown tool is ranked by how much each line looks like the cause. To add a format, see
// [github.com/buildtrim/buildtrim/modules/trim/format]. [Detect] tells whether a command is a build at all.
//
// A Report also renders as JSON, [Report.JUnit] and [Report.GitHub]. Its secrets are masked, as by [Mask].
//
// The package opens no files and starts no processes. The program in examples/agenttool does both around it.
package trim
