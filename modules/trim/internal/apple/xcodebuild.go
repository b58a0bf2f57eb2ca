package apple

import (
	"path"
	"strings"

	"github.com/buildtrim/buildtrim/modules/trim/format"
)

// xcodebuild reads the steps of a build: their headers and commands, their failures, and what they make.
type xcodebuild struct {
	*session
	skipCommand func(format.Line) bool
}

var stepNames = []string{
	"CompileC ", "CompileSwift", "SwiftCompile ", "SwiftDriver", "SwiftEmitModule ", "EmitSwiftModule ", "SwiftMerge", "MergeSwiftModule ",
	"SwiftExplicit", "SwiftGeneratePch ", "PrecompileModule ", "PrecompileSwift", "ProcessPCH", "ScanDependencies ", "Ld ", "Libtool ",
	"PhaseScriptExecution ", "RuleScriptExecution ", "CodeSign ", "CpResource ", "CpHeader ", "CopySwiftLibs ", "PBXCp ", "Ditto ", "Touch /",
	"CompileAssetCatalog", "CompileStoryboard ", "CompileXIB ", "LinkStoryboards", "WriteAuxiliaryFile ", "ProcessInfoPlistFile ",
	"ProcessProductPackaging", "CreateBuildDirectory ", "ClangStatCache ", "ExecuteExternalTool ", "GenerateDSYMFile ", "CreateUniversalBinary ",
	"Validate /", "RegisterWithLaunchServices ", "Clean.Remove ", "CopyStringsFile ", "CopyPNGFile ", "CopyPlistFile ", "DataModelCompile ",
}

// listTitles introduce indented lists that say nothing about a failure.
var listTitles = []string{
	"Command line invocation:", "User defaults from command line:", "Build settings from ", "Resolved source packages:",
	"note: Target dependency graph", "Result bundle written to path:", "Writing result bundle at path:", "Test session results",
}

const xcframeworkWritten = "xcframework successfully written out to: "

var xcodebuildSpec = format.Spec{
	Name: "xcodebuild",
	Prefixes: append(append([]string{"Command ", "** ", "=== BUILD ", "=== CLEAN ", "--- xcodebuild: ", "/Applications/Xcode", "Exported ",
		"sandbox-exec: ", "Couldn't create workspace arena", "Code Signing Error: ", "Code Sign error: ", "Provisioning Profile:", "Resolve Package Graph", xcframeworkWritten}, stepNames...), listTitles...),
	Needles: []string{" (in target"},
	Chatter: []string{
		"cd /", "export ", "setenv ", "builtin-", "write-file ", "Using response file", "➜ ", "Target '", "Signing Identity:",
		"/bin/sh -c ", "/bin/mkdir -p", "/bin/ln -", "/bin/chmod ", "/usr/bin/touch ", "/usr/bin/codesign --", "/usr/bin/ditto ",
		"Prepare packages", "Prepare build", "Build Preparation", "ComputePackagePrebuild", "ComputeTargetDependencyGraph", "CreateBuildRequest", "SendProjectDescription",
		"CreateBuildOperation", "GatherProvisioningInputs", "CreateBuildDescription", "Build description ", "Check dependencies", "Write auxiliary files",
		"Create product structure", "Computing target dependency", "Create build description", "Testing started", "Failed frontend command:", "Retrying tests on failure", "Linting '", "SimDevice: ",
		"Probing signature of", "Copying libswift", "Codesigning /", "Code signature of", "Ignoring --strip-bitcode", "{ platform:",
		"*** If you believe this error", "appintentsmetadataprocessor[", "appintentsnltrainingprocessor[", "Fetching from ", "Cloning local copy",
		"Creating working copy", "Checking out ", "Updating from ", "fatalError", "Done linting!", "Linting Swift files",
	},
	Tools: tools,
}

func (*xcodebuild) Spec() format.Spec { return xcodebuildSpec }

func (x *xcodebuild) Read(log format.Log, line format.Line) bool {
	switch text := line.Text; {
	case strings.HasPrefix(text, "/Applications/Xcode") && isCommand(text):
		return true
	case isStep(text):
		x.readStep(log, text)
	case format.HasPrefix(text, listTitles...):
		x.skipList(log)
	case strings.HasPrefix(text, "** ") && format.Contains(text, " SUCCEEDED **", " FAILED **", " INTERRUPTED **"):
		x.readVerdict(log, text)
	case strings.HasPrefix(text, "Command ") && format.Contains(text, " failed with ", " failed due to ", " emitted errors but") && x.active(log):
		x.readFailedStep(log, text)
	case strings.HasPrefix(text, "Provisioning Profile:"): // its UUID follows
		log.Hold(func(line format.Line) bool { return line.Indent() > 8 && strings.HasPrefix(line.Text, "(") })
	case format.HasPrefix(text, "Code Signing Error: ", "Code Sign error: "):
		x.addError(log, format.Problem{Message: text, Symptom: x.wasSaid(text)})
	case format.HasPrefix(text, "sandbox-exec: ", "Couldn't create workspace arena"):
		x.addError(log, format.Problem{Message: text})
		return true
	case strings.HasPrefix(text, "Exported ") && strings.Contains(text, " to: /"):
		log.Product(text[strings.Index(text, " to: /")+len(" to: "):])
	case strings.HasPrefix(text, xcframeworkWritten):
		log.Product(text[len(xcframeworkWritten):])
	case !format.HasPrefix(text, "=== BUILD ", "=== CLEAN ", "--- xcodebuild: WARNING", "Resolve Package Graph"):
		return false
	}
	x.seen, x.xcode = true, true
	return true
}

// isStep recognises "Ld /path normal (in target 'App' from project 'App')". Xcode keeps adding steps, so
// any capitalised word will do if the line names a target.
func isStep(text string) bool {
	if format.HasPrefix(text, stepNames...) {
		return true
	}
	name, _, _ := strings.Cut(text, " ")
	return 'A' <= text[0] && text[0] <= 'Z' && !strings.HasSuffix(name, ":") && strings.HasSuffix(text, ")") && strings.Contains(text, " (in target") &&
		(strings.ContainsAny(name[1:], "ABCDEFGHIJKLMNOPQRSTUVWXYZ") || format.HasPrefix(text[len(name):], " /", " (in target"))
}

// isCommand recognises the command line of a tool, which is given by its path.
func isCommand(text string) bool {
	program, arguments, _ := strings.Cut(text, " ")
	return strings.Contains(program, "/bin/") && !strings.Contains(program, ":") && format.HasPrefix(arguments, "-", "/", "@", "compile ", "generate")
}

func (x *xcodebuild) readStep(log format.Log, header string) {
	x.endStep(log)
	x.step = step{header: header, line: log.LineNumber(), located: x.located, errors: x.errors}
	x.tests.underWay = false
	if format.HasPrefix(header, "Touch /", "Validate /", "CodeSign /", "Ld /", "RegisterWithLaunchServices /") {
		if product := operand(header); isProduct(product) {
			log.Product(product)
		}
	}
	if x.skipCommand == nil {
		x.skipCommand = func(line format.Line) bool {
			return line.Indent() == 4 && !strings.Contains(line.Text[:min(len(line.Text), 300)], "error: ")
		}
	}
	log.Hold(x.skipCommand)
}

// isProduct tells an app, framework or tool from its parts and from test bundles.
func isProduct(file string) bool {
	folder, name := path.Split(file)
	extension := path.Ext(name)
	return format.Contains(folder, "/Products/", "/InstallationBuildProductsLocation/", "/build/") &&
		!format.Contains(folder, ".app/", ".framework/", ".xctest/", ".appex/", ".bundle/", "Objects-normal", "PackageFrameworks") &&
		(extension == "" || extension == ".app" || extension == ".framework") && !strings.HasSuffix(name, "-Runner.app")
}

// cutWord takes the first word off a step's header, in which a backslash escapes a space.
func cutWord(header string) (word, rest string) {
	header = strings.TrimLeft(header, " ")
	end := 0
	for end < len(header) && (header[end] != ' ' || header[end-1] == '\\') {
		end++
	}
	return strings.ReplaceAll(header[:end], `\`, ""), header[end:]
}

// operand returns the word after a step's name.
func operand(header string) string {
	_, rest := cutWord(header)
	word, _ := cutWord(rest)
	return word
}

func (x *xcodebuild) skipList(log format.Log) {
	log.Hold(func(line format.Line) bool {
		if strings.HasSuffix(line.Text, ".xcresult") && strings.HasPrefix(line.Text, "/") {
			log.ResultBundle(line.Text)
			return true
		}
		return line.Indent() > 0 && line.Text != ""
	})
}

func (x *xcodebuild) readVerdict(log format.Log, text string) {
	x.abandon(log, "")
	x.tests.underWay = false
	last := x.step
	if strings.HasPrefix(last.header, scriptStep) {
		x.rememberScript(log)
	}
	x.step = step{}
	if !strings.Contains(text, " SUCCEEDED **") {
		p := log.Add(format.Problem{Message: text, Symptom: true})
		if last.header != "" {
			log.Context(p, "the last step: "+shortCommand(last.header))
		}
		log.Failed()
		return
	}
	if last.line > 0 {
		log.Acquit(last.line)
	}
	if strings.HasPrefix(text, "** TEST") {
		x.tests.forgiveFailures(log)
	}
	if strings.HasPrefix(text, "** ARCHIVE") {
		archive := argumentAfter(log.Command().Argv, "-archivePath")
		if archive != "" && path.Ext(archive) != ".xcarchive" {
			archive += ".xcarchive"
		}
		log.Product(archive) // even if it is unknown: the app that was built has moved into it
	}
}

func argumentAfter(argv []string, flag string) string {
	for i := 1; i < len(argv); i++ {
		if argv[i-1] == flag {
			return argv[i]
		}
	}
	return ""
}
