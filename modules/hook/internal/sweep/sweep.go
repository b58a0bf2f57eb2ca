// Package sweep deletes small files that have served their purpose.
package sweep

import (
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Old deletes the entries of dir whose names start with prefix and that are older than age. What cannot be
// deleted is left.
func Old(dir, prefix string, age time.Duration) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > age {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
