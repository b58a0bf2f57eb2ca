package shell_test

import (
	"fmt"
	"log"

	"github.com/buildtrim/buildtrim/modules/shell"
)

func ExampleSplit() {
	line, err := shell.Split(`cd app && CI=1 timeout 600 swift test 2>&1 | tail -30 # slow`)
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range line.Commands {
		fmt.Printf("%q in %q with %q, stage %d of %d\n", c.Argv, c.Dir, c.Env, c.Stage+1, c.Stages)
	}
	fmt.Printf("%q\n", line.Comments)
	// Output:
	// ["cd" "app"] in "" with [], stage 1 of 1
	// ["swift" "test"] in "app" with ["CI=1"], stage 1 of 2
	// ["tail" "-30"] in "app" with [], stage 2 of 2
	// [" slow"]
}

func ExampleSplit_nested() {
	line, err := shell.Split(`bash -lc 'echo "make clean" $(git describe)'`)
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range line.Commands {
		fmt.Println(c.Argv[0], c.Via, c.Substituted)
	}
	// Output:
	// bash [] false
	// git [bash] true
	// echo [bash] false
}

func ExampleUnwrap() {
	c := shell.Unwrap([]string{"xcrun", "--sdk", "iphoneos", "xcodebuild", "test"})
	fmt.Println(c.Word(), "starts", c.Argv)
	// Output: xcrun starts [xcodebuild test]
}

func ExampleScript() {
	fmt.Println(shell.Script([]string{"/bin/bash", "-euo", "pipefail", "-c", "make test"}))
	// Output: make test true
}

func ExampleQuote() {
	fmt.Println(shell.Quote("xcodebuild", "-scheme", "My App", "test"))
	// Output: xcodebuild -scheme 'My App' test
}
