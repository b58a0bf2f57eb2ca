package main

import (
	"fmt"
	"log"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// times are the sorted durations of the runs of one thing.
type times []time.Duration

func (t times) median() time.Duration { return t[len(t)/2] }
func (t times) p95() time.Duration    { return t[len(t)*95/100] }

// race runs the contestants in turn, after a warm-up, so that a busy moment slows all of them alike.
func race(runs int, contestants ...func()) []times {
	results := make([]times, len(contestants))
	for run := -1; run < runs; run++ {
		for i, contestant := range contestants {
			started := time.Now()
			if contestant(); run >= 0 {
				results[i] = append(results[i], time.Since(started))
			}
		}
	}
	for _, t := range results {
		slices.Sort(t)
	}
	return results
}

// run runs a command to its end. Any exit status up to 1 will do: grep and failing builds give 1.
func run(cmd *exec.Cmd) *exec.Cmd {
	if err := cmd.Run(); err != nil && cmd.ProcessState.ExitCode() != 1 {
		log.Panicf("%s: %v", cmd, err)
	}
	return cmd
}

// peakMB is the most memory that a finished command held.
func peakMB(cmd *exec.Cmd) string {
	usage, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	unit := int64(1024)
	if runtime.GOOS == "darwin" {
		unit = 1
	}
	return fmt.Sprintf("%d MB", usage.Maxrss*unit>>20)
}

func ms(d time.Duration) string {
	if d >= 100*time.Millisecond {
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
}

// against gives a ratio beside the most that it may be.
func against(d, base time.Duration, most float64) string {
	ratio := float64(d) / float64(base)
	return fmt.Sprintf("%.1fx%s", ratio, missed(ratio > most))
}

func missed(is bool) string {
	if is {
		return " (MISSED)"
	}
	return ""
}

func table(title string, columns ...string) {
	fmt.Printf("\n## %s\n\n", title)
	row(columns...)
	fmt.Println(strings.Repeat("|---", len(columns)) + "|")
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }
