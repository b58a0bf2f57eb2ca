package web_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/buildtrim/buildtrim/modules/hook/history"
)

// numbered returns a log of n lines, "step 1" and so on, with the given lines in place of some.
func numbered(n int, special map[int]string) string {
	var log strings.Builder
	for i := 1; i <= n; i++ {
		if line, ok := special[i]; ok {
			log.WriteString(line)
		} else {
			fmt.Fprintf(&log, "step %d\n", i)
		}
	}
	return log.String()
}

func selected(line int) string { return fmt.Sprintf(`selected"><a href="?line=%d#`, line) }

func TestWhereTheLogOpens(t *testing.T) {
	s := newSite(t)
	log := numbered(5000, map[int]string{100: "a Needle\n", 2000: compileError, 3000: "tax.c:1:1: error: other\n", 4000: "NEEDLE\n"})
	build := "/builds/" + s.record(history.Build{Command: "make"}, log, 2)

	for query, want := range map[string][]string{
		"":                     {selected(2000), `?line=3000#L3000" data-stop="1"`},
		"?line=3000":           {selected(3000), `?line=2000#L2000" data-stop="1"`, `?line=2000#L2000" data-stop="-1"`},
		"?line=2,500":          {selected(2500), `?line=3000#L3000" data-stop="1"`, `?line=2000#L2000" data-stop="-1"`},
		"?line=999999":         {selected(5000)},
		"?from=201":            {"Lines 201 to 400", "?from=1#log", "?from=401#log"},
		"?q=needle":            {selected(100), "a <mark>Needle</mark>"},
		"?q=needle&after=100":  {selected(4000)},
		"?q=needle&after=4000": {selected(100)},
		"?q=nowhere":           {"No matches"},
		"?q=%FF(":              {"No matches"},
	} {
		s.get(build + query).has(want...)
	}
	s.get("/builds/" + s.record(history.Build{Command: "make"}, numbered(5000, nil), 0)).has("Lines 4,801 to 5,000")
	s.get("/builds/" + s.record(history.Build{Command: "make"}, "", 137)).has("0 lines").lacks("NaN")
}

func TestLinesAsJSON(t *testing.T) {
	s := newSite(t)
	build := "/api/builds/" + s.record(history.Build{Command: "make"}, numbered(30, map[int]string{2: "\x1b[31mred\x1b[0m\r\n"}), 0)
	for path, want := range map[string]string{
		"/log?from=2&count=1":       `[{"number":2,"text":"red"}]`,
		"/log?from=-1":              `[{"number":30,"text":"step 30"}]`,
		"/log?from=31":              `[]`,
		"/search?q=STEP+3":          `[{"number":3,"text":"step 3"},{"number":30,"text":"step 30"}]`,
		"/search?q=step+3&from=4":   `[{"number":30,"text":"step 30"}]`,
		"/search?q=step&count=1&x=": `[{"number":1,"text":"step 1"}]`,
	} {
		s.get(build+path).has(`"lines":`+want, `"total_lines":30`)
	}
}

func TestALongLine(t *testing.T) {
	s := newSite(t)
	long := strings.Repeat("-Iinclude ", 1000) + "-DFAR_ALONG"
	build := "/builds/" + s.record(history.Build{Command: "make", Shown: "passed"}, "first\n"+long+"\n", 0)
	s.get(build).has(build + "/line?from=2").lacks("FAR_ALONG")
	s.get(build + "?q=far_along").has("<mark>FAR_ALONG</mark>")
	s.get(build + "/lines?q=far_along&line=2").has("<mark>FAR_ALONG</mark>")
	s.get(build + "/line?from=2").has(long)
	s.send(http.MethodGet, build+"/line?from=3").is(http.StatusNotFound)
}

func TestDownload(t *testing.T) {
	s := newSite(t)
	log := numbered(3000, nil)
	id := s.record(history.Build{Command: "make"}, log, 0)
	r := s.get("/builds/" + id + "/download")
	if disposition := r.Header.Get("Content-Disposition"); r.text != log || disposition != "attachment; filename="+id+".log" {
		t.Errorf("%d bytes as %q, want the log's %d", len(r.text), disposition, len(log))
	}
}

func TestARunningBuild(t *testing.T) {
	s := newSite(t)
	b := history.Build{Command: "make"}
	recording, finish := s.begin(&b)
	_, err := io.WriteString(recording, compileError+"cc tax.c\nhalf a li")
	check(t, err)
	s.get("/builds/"+b.ID).has("data-running", "half a li<", "cart.c:12:5", "Nothing yet").lacks("/delete")
	finish("ne\n", 2)
	s.get("/builds/" + b.ID).has("half a line<").lacks("data-running")
}
