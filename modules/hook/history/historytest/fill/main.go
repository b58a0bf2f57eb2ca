// Command fill adds made-up builds to the store in a throwaway Claude Code config folder.
//
//	go run ./modules/hook/history/historytest/fill -n 100000 CONFIG_DIR
package main

import (
	"flag"
	"log"
	"path/filepath"

	"github.com/buildtrim/buildtrim/modules/hook/config"
	"github.com/buildtrim/buildtrim/modules/hook/history/historytest"
)

func main() {
	log.SetFlags(0)
	n := flag.Int("n", 1000, "the number of builds")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: fill [-n BUILDS] CONFIG_DIR")
	}
	if err := historytest.Fill(config.Root(filepath.Join(flag.Arg(0), "build-trimmer")), *n); err != nil {
		log.Fatal(err)
	}
}
