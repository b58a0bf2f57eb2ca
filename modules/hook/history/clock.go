package history

import (
	"encoding/json"
	"time"
)

const (
	clockFile = "retention.json"
	// retentionEvery is the time between passes of retention.
	retentionEvery = time.Hour
	// A gap between passes that is longer than a long weekend may be a clock gone wrong. The new time is
	// believed once it has held for a day.
	believableGap = 4 * day
	believedAfter = day
)

// retentionClock is the time by which builds expire. It follows the system's clock, but not over a jump.
type retentionClock struct {
	// Checked is the system's time at the last pass.
	Checked time.Time `json:"checked"`
	// Believed is the last time that there was no reason to doubt.
	Believed time.Time `json:"believed"`
	// Doubted is when the present jump was first seen.
	Doubted time.Time `json:"doubted,omitzero"`
}

func (f *folder) retentionClock() retentionClock {
	var c retentionClock
	if data, err := f.read(clockFile, 1<<10); err != nil || json.Unmarshal(data, &c) != nil {
		return retentionClock{}
	}
	return c
}

func (f *folder) setRetentionClock(c retentionClock) error {
	data, err := encode(c)
	if err != nil {
		return err
	}
	return f.replace(clockFile, data)
}

func (c retentionClock) due(now time.Time) bool { return now.Sub(c.Checked).Abs() >= retentionEvery }

func (c retentionClock) advance(now time.Time) retentionClock {
	c.Checked = now
	switch {
	case c.Believed.IsZero() || now.Sub(c.Believed) <= believableGap:
	case c.Doubted.IsZero() || now.Before(c.Doubted):
		c.Doubted = now
		return c
	case now.Sub(c.Doubted) < believedAfter:
		return c
	}
	return retentionClock{Checked: now, Believed: now}
}
