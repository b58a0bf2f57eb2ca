package web

import (
	"cmp"
	"context"
	"io"
	"iter"
	"math"
	"mime"
	"net/http"
	"slices"

	"github.com/buildtrim/buildtrim/modules/hook/history"
	"github.com/buildtrim/buildtrim/modules/web/internal/view"
)

const (
	maxLines       = 1000 // in one answer
	lastLine       = math.MaxInt32
	wholeLineBytes = 1 << 20
	plainText      = "text/plain; charset=utf-8"

	// refreshHeader marks the script's request for a page that is already open, whose lines it loads by itself.
	refreshHeader = "Buildtrim-Refresh"
)

// readLog opens a build's log, and has fill put lines into a window on it.
func readLog(src source, b *history.Build, fill func(*history.Log, *view.Log) error) (view.Log, error) {
	log, err := src.store.OpenLog(b.ID)
	if err != nil {
		return view.Log{}, err
	}
	defer log.Close()
	window := view.Log{ID: b.ID, Report: b.Report, Total: log.Count(), Bytes: log.Size()}
	if err := fill(log, &window); err != nil {
		return window, err
	}
	return window, log.Err()
}

// firstWindow picks the lines that a build's page opens with: a match, the lines asked for, the first problem, or the end.
func firstWindow(r *http.Request, log *history.Log, window *view.Log) error {
	q := queryOf(r)
	window.Query = q.values.Get("q")
	window.Focus = min(q.number("line", 0, 0, lastLine), window.Total)
	from, after := q.number("from", 0, 1, lastLine), q.number("after", 0, 0, lastLine)
	if q.err != nil || r.Header.Get(refreshHeader) != "" {
		return q.err
	}
	if window.Query != "" && window.Focus == 0 {
		window.Focus = nextMatch(r.Context(), log, window.Query, after)
		window.Unmatched = window.Focus == 0
	}
	if problems := window.Report.Problems; window.Focus == 0 && from == 0 && len(problems) > 0 && window.Query == "" {
		window.Focus = min(problems[0].Log.First, window.Total)
	}
	end := window.Total - view.WindowLines + 1
	switch {
	case from > 0:
		from = min(from, end)
	case window.Focus > 0:
		from = min(window.Focus-view.LeadLines, end)
	default:
		from = end
	}
	window.Lines = take(log.Lines(max(from, 1)), view.WindowLines)
	showMatch(r.Context(), log, window)
	return nil
}

// showMatch makes the focused line, if it is too long to show whole, show the part that matches the query.
func showMatch(ctx context.Context, log *history.Log, window *view.Log) {
	i := slices.IndexFunc(window.Lines, func(line history.Line) bool { return line.Number == window.Focus && line.Cut })
	if i < 0 || window.Query == "" {
		return
	}
	if found := take(log.Search(ctx, history.Text(window.Query), window.Focus), 1); len(found) > 0 && found[0].Number == window.Focus {
		window.Lines[i] = found[0]
	}
}

// nextMatch returns the first line after the given one that holds text, going round at the end, or 0.
func nextMatch(ctx context.Context, log *history.Log, text string, after int) int {
	for line := range log.Search(ctx, history.Text(text), after+1) {
		return line.Number
	}
	if after > 0 {
		return nextMatch(ctx, log, text, 0)
	}
	return 0
}

// loadRange reads the lines that the parameters from and count ask for, out of those that lines gives.
func loadRange(r *http.Request, src source, lines func(log *history.Log, from int) iter.Seq[history.Line]) (view.Log, error) {
	q := queryOf(r)
	from, count := q.number("from", 1, -lastLine, lastLine), q.number("count", view.WindowLines, 1, maxLines)
	focus := q.number("line", 0, 0, lastLine)
	if q.err != nil {
		return view.Log{}, q.err
	}
	b, err := src.store.Peek(pathID(r))
	if err != nil {
		return view.Log{}, err
	}
	return readLog(src, b, func(log *history.Log, window *view.Log) error {
		if from < 0 {
			from += window.Total + 1
		}
		window.Query, window.Focus = q.values.Get("q"), focus
		window.Lines = take(lines(log, max(from, 1)), count)
		showMatch(r.Context(), log, window)
		return nil
	})
}

func loadLines(r *http.Request, src source) (view.Log, error) {
	return loadRange(r, src, (*history.Log).Lines)
}

func searchLog(r *http.Request, src source) (view.Log, error) {
	text := r.URL.Query().Get("q")
	if text == "" {
		return view.Log{}, badRequest(`The parameter "q" must hold the text to look for.`)
	}
	return loadRange(r, src, func(log *history.Log, from int) iter.Seq[history.Line] {
		return log.Search(r.Context(), history.Text(text), from)
	})
}

func sendLines(w http.ResponseWriter, r *http.Request, src source) error {
	window, err := loadLines(r, src)
	if err == nil {
		sendHTML(w, r, http.StatusOK, window.Fragment())
	}
	return err
}

// sendWholeLine answers with one line as plain text, for a line that a window cuts short.
func sendWholeLine(w http.ResponseWriter, r *http.Request, src source) error {
	window, err := loadRange(r, src, func(log *history.Log, from int) iter.Seq[history.Line] {
		log.Width = wholeLineBytes
		return slices.Values(take(log.Lines(from), 1))
	})
	if err != nil || len(window.Lines) == 0 {
		return cmp.Or(err, noSuchPage())
	}
	w.Header().Set("Content-Type", plainText)
	_, _ = io.WriteString(w, window.Lines[0].Text) // fails only if the client has gone
	return nil
}

func sendDownload(w http.ResponseWriter, r *http.Request, src source) error {
	log, err := src.store.OpenLog(pathID(r))
	if err != nil {
		return err
	}
	defer log.Close()
	w.Header().Set("Content-Type", plainText)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": pathID(r) + ".log"}))
	if _, err := log.WriteTo(w); err != nil {
		panic(http.ErrAbortHandler) // breaks the connection, so that half a log does not pass for a whole one
	}
	return nil
}

// take returns the first n lines, and never nil.
func take(lines iter.Seq[history.Line], n int) []history.Line {
	taken := []history.Line{}
	for line := range lines {
		if taken = append(taken, line); len(taken) == n {
			break
		}
	}
	return taken
}
