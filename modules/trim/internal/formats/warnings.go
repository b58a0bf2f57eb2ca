package formats

import (
	"github.com/buildtrim/buildtrim/modules/trim/format"
	"github.com/buildtrim/buildtrim/modules/trim/internal/lines"
)

// warningList keeps the first few warnings of each shape. They are the cause when a tool fails for warnings alone
// and still calls them warnings, as javac -Werror and eslint --max-warnings do.
type warningList struct {
	texts   []string
	byShape map[uint64]int
	failure *format.Problem
}

// add records a diagnostic, and keeps it if it is a warning.
func (w *warningList) add(log format.Log, isWarning bool, place format.Place, message string) *format.Problem {
	const most, mostAlike = 40, 5
	if isWarning && len(w.texts) < most {
		if w.byShape == nil {
			w.byShape = map[uint64]int{}
		}
		if shape := lines.Shape(message); w.byShape[shape] < mostAlike {
			w.byShape[shape]++
			w.texts = append(w.texts, placeString(place)+": "+message)
		}
		if w.failure != nil {
			w.failure.Context = w.texts
		}
	}
	return addAt(log, kindOf(isWarning), place, message)
}

// fail records the line that makes errors of the warnings, those still to come included.
func (w *warningList) fail(log format.Log, text string) {
	if w.failure == nil {
		w.failure = log.Add(format.Problem{Message: text, Context: w.texts})
	}
}
