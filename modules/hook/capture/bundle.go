package capture

import (
	"context"
	"fmt"
	"os/exec"
	"time"

	"github.com/buildtrim/buildtrim/modules/trim"
)

// bundleTimeLimit is how long xcresulttool may take.
const bundleTimeLimit = 20 * time.Second

// readResultBundle adds the failure messages that xcodebuild wrote only to its result bundle.
func readResultBundle(report *trim.Report, env []string, limit time.Duration) error {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	argv := trim.ResultBundleCommand(report.ResultBundle)
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Env, cmd.WaitDelay = env, time.Second
	tests, err := cmd.Output()
	if ctx.Err() != nil {
		return fmt.Errorf("no answer in %s", limit)
	}
	if err != nil {
		return err
	}
	return report.AddResultBundle(tests)
}
