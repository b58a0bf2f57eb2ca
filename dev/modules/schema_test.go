package modules

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/buildtrim/buildtrim/dev/internal/harness"
)

const schemaFile = "modules/trim/report.schema.json"

func readRepo(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(harness.Repo(name))
	harness.Check(t, err)
	return string(data)
}

// closedSchema reads the schema and makes it refuse fields that it does not list, which the published one allows
// for the sake of later versions. It also returns the name of each field.
func closedSchema(t *testing.T) (*jsonschema.Schema, map[string]bool) {
	t.Helper()
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(readRepo(t, schemaFile)))
	harness.Check(t, err)
	fields := map[string]bool{}
	var walk func(any)
	walk = func(node any) {
		object, _ := node.(map[string]any)
		if properties, ok := object["properties"].(map[string]any); ok {
			object["additionalProperties"] = false
			for name := range properties {
				fields[name] = true
			}
		}
		for _, child := range object {
			walk(child)
		}
	}
	walk(document)
	compiler := jsonschema.NewCompiler()
	harness.Check(t, compiler.AddResource("report.json", document))
	schema, err := compiler.Compile("report.json")
	harness.Check(t, err)
	return schema, fields
}

func validate(schema *jsonschema.Schema, report string) error {
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(report))
	if err != nil {
		return err
	}
	return schema.Validate(value)
}

func TestReportsFitTheSchema(t *testing.T) {
	schema, _ := closedSchema(t)
	home := harness.NewHome(t)
	cases, err := fs.Glob(os.DirFS(harness.Repo()), "modules/trim/testdata/cases/*/build.log*")
	if err != nil || len(cases) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, log := range cases {
		var c struct {
			Command string
			Exit    json.Number
		}
		harness.Check(t, json.Unmarshal([]byte(readRepo(t, filepath.Join(filepath.Dir(log), "case.json"))), &c))
		for _, exit := range []string{"--exit=" + c.Exit.String(), "--exit=141", ""} {
			report := home.Must("sh", "-c", `gzip -dcf "$1" | "$0" trim --format json --command "$2" $3`, harness.Binary(t), harness.Repo(log), c.Command, exit)
			if err := validate(schema, report); err != nil {
				t.Errorf("%s %s: %v", log, exit, err)
			}
		}
	}
	if validate(schema, `{"verdict": "failed"}`) == nil {
		t.Error("the schema takes a Report with no problems and no counts")
	}
}

func TestSchemaAndManualNameEveryField(t *testing.T) {
	schema, fields := closedSchema(t)
	tags := map[string]bool{}
	for _, tag := range regexp.MustCompile(`json:"(\w+)`).FindAllStringSubmatch(inCheckout(t, "modules/trim", nil, "go", "doc", "-all"), -1) {
		tags[tag[1]] = true
	}
	if !maps.Equal(tags, fields) {
		t.Errorf("the types have %v\nthe schema has %v", slices.Sorted(maps.Keys(tags)), slices.Sorted(maps.Keys(fields)))
	}
	manual := readRepo(t, "docs/report.md")
	for field := range fields {
		harness.Contains(t, manual, "`"+field+"`")
	}
	harness.Check(t, validate(schema, codeBlocks(manual, "json")[0]))
}

func TestAddAFormatShowsTheTestedExample(t *testing.T) {
	blocks := codeBlocks(readRepo(t, "docs/add-a-format.md"), "go")
	if len(blocks) == 0 {
		t.Fatal("the page has no code")
	}
	harness.Contains(t, readRepo(t, "modules/trim/format/example_test.go"), blocks...)
}

func codeBlocks(markdown, language string) []string {
	var blocks []string
	for _, block := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(markdown, -1) {
		blocks = append(blocks, block[1])
	}
	return blocks
}
