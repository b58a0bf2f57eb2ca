package present

import (
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// Size writes a number of bytes: "950 B", "1.5 MiB", "2 GiB".
func Size(bytes int64) string {
	return strings.Replace(humanize.IBytes(uint64(max(bytes, 0))), ".0 ", " ", 1)
}

// Duration writes a length of time to the precision that matters at its size: "340ms", "4.2s", "3m 5s", "2h".
func Duration(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%dms", max(d, 0).Milliseconds())
	case d < 10*time.Second:
		return d.Round(time.Second / 10).String()
	case d < time.Minute:
		return d.Truncate(time.Second).String()
	case d < time.Hour:
		return strings.TrimSuffix(fmt.Sprintf("%dm %ds", d/time.Minute, d%time.Minute/time.Second), " 0s")
	}
	return strings.TrimSuffix(fmt.Sprintf("%sh %dm", humanize.Comma(int64(d/time.Hour)), d%time.Hour/time.Minute), " 0m")
}
