// Package harness runs the built buildtrim binary, and the real Claude Code client, as a throwaway user.
//
// A [Home] is that user: a home folder, a Claude config folder, a project and an otherwise empty
// environment. A [Chat] is the client, talking to a scripted model on loopback. Each [Call] that the
// model makes is filled in with what the model got back.
//
//	func TestMain(m *testing.M) { harness.Main(m) }
//
//	func TestDigest(t *testing.T) {
//		home := harness.NewHome(t, harness.Shell("zsh"), harness.Allow("Bash"))
//		home.Tool("make", "echo 'a.c:1:2: error: oops'; exit 2")
//		home.Install()
//		chat := home.Chat()
//		call := chat.Bash("make | tail -1")
//		harness.Contains(t, call.Text+call.Context, "oops")
//
//		inner := harness.Bash("make")
//		chat.Play(harness.Subagent(inner).With("isolation", "worktree"))
//		chat.Say("/compact")
//		chat = chat.Resume()
//	}
//
// The environment variable BUILDTRIM_BIN names a binary to test instead of building one, and
// BUILDTRIM_CLIENT a client to use instead of installing one into .tools/ with npm. The client needs
// no account, and every request that it makes ends at the scripted model.
package harness
