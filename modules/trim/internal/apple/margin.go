package apple

import "github.com/buildtrim/buildtrim/modules/trim/format"

// flush shows a format each line that it is offered as if it were at the margin, and the lines that it then holds
// indented relative to that one. Flutter, Maven and others indent all that they relay of xcodebuild's output.
type flush struct {
	format.Format
	log indentedLog // kept here, so that a line costs no allocation
}

func (f *flush) Read(log format.Log, line format.Line) bool {
	if line.Indent() == 0 {
		return f.Format.Read(log, line)
	}
	f.log = indentedLog{Log: log, margin: line.Indent()}
	return f.Format.Read(&f.log, format.Line{Text: line.Text, Raw: line.Text})
}

type indentedLog struct {
	format.Log
	margin int
}

func (l *indentedLog) Hold(take func(format.Line) bool) {
	margin := l.margin
	l.Log.Hold(func(line format.Line) bool {
		line.Raw = line.Raw[min(margin, line.Indent()):]
		return take(line)
	})
}
