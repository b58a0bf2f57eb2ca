package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const byteOrderMark = "\ufeff"

// document is a settings file that is edited in place: what an edit does not touch keeps its bytes.
// A path names a value by the keys that lead to it.
type document struct {
	top     hujson.Value
	mark    string // the byte order mark, if any
	newline string
	indent  string // one level; "" in a file of one line

	// emptied holds the text of each empty value that an edit filled, by path, to put back when it is
	// empty again. Other values that become empty are removed.
	emptied map[string]string
}

// parseDocument accepts what Claude Code does: strict JSON, with or without a byte order mark.
func parseDocument(data []byte) (*document, error) {
	d := &document{newline: "\n", indent: "  ", emptied: map[string]string{}}
	data, marked := bytes.CutPrefix(data, []byte(byteOrderMark))
	if marked {
		d.mark = byteOrderMark
	}
	if bytes.Contains(data, []byte("\r\n")) {
		d.newline = "\r\n"
	}
	if isBlank(data) {
		data = []byte("{}" + d.newline)
	}
	if err := json.Unmarshal(data, new(json.RawMessage)); err != nil {
		return nil, explainSyntax(data, err)
	}
	var err error
	if d.top, err = hujson.Parse(data); err != nil {
		return nil, err
	}
	top, ok := d.top.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("it must hold a JSON object")
	}
	if len(top.Members) > 0 {
		d.indent, _ = lineIndent(top.Members[0].Name.BeforeExtra)
	}
	return d, nil
}

func isBlank(data []byte) bool { return len(bytes.Trim(data, byteOrderMark+" \t\r\n")) == 0 }

func explainSyntax(data []byte, err error) error {
	if bytes.IndexByte(data, 0) >= 0 {
		return errors.New("it holds NUL bytes, as UTF-16 does: save it as UTF-8")
	}
	if _, lenient := hujson.Parse(data); lenient == nil {
		err = fmt.Errorf("a comment or trailing comma, for which Claude Code ignores the whole file: %w", err)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", 1+bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n")), err)
	}
	return err
}

func (d *document) bytes() []byte { return append([]byte(d.mark), d.top.Pack()...) }

// memberIndex finds the last member of that name, which is the one that JavaScript reads.
func memberIndex(object *hujson.Object, key string) int {
	for i, m := range slices.Backward(object.Members) {
		if m.Name.Value.(hujson.Literal).String() == key {
			return i
		}
	}
	return -1
}

// lookup returns the value at path below v, or nil.
func lookup(v *hujson.Value, path ...string) *hujson.Value {
	for _, key := range path {
		if v == nil {
			return nil
		}
		object, ok := v.Value.(*hujson.Object)
		if !ok || memberIndex(object, key) < 0 {
			return nil
		}
		v = &object.Members[memberIndex(object, key)].Value
	}
	return v
}

func (d *document) get(path ...string) *hujson.Value { return lookup(&d.top, path...) }

// text returns a string's content, or the JSON of another literal. It is "" for anything else.
func text(v *hujson.Value) string {
	if v == nil {
		return ""
	}
	literal, _ := v.Value.(hujson.Literal)
	return literal.String()
}

func elements(v *hujson.Value) []hujson.Value {
	if v != nil {
		if array, ok := v.Value.(*hujson.Array); ok {
			return array.Elements
		}
	}
	return nil
}

func keys(v *hujson.Value) []string {
	var names []string
	if v != nil {
		if object, ok := v.Value.(*hujson.Object); ok {
			for i := range object.Members {
				names = append(names, text(&object.Members[i].Name))
			}
		}
	}
	return names
}

func isEmpty(v *hujson.Value) bool {
	kind := v.Value.Kind()
	return kind == 'n' || (kind == '{' || kind == '[') && len(keys(v))+len(elements(v)) == 0
}

// container returns the object or array at path, which it makes if there is none.
func (d *document) container(empty hujson.ValueTrimmed, path []string) (*hujson.Value, error) {
	v := d.get(path...)
	if v == nil {
		if err := d.set(struct{}{}, path...); err != nil {
			return nil, err
		}
		v = d.get(path...)
		v.Value = empty
	} else if isEmpty(v) && (v.Value.Kind() == 'n' || v.Value.Kind() == empty.Kind()) {
		d.emptied[strings.Join(path, ".")] = hujson.Value{Value: v.Value}.String()
		v.Value = empty
	}
	if v.Value.Kind() == empty.Kind() {
		return v, nil
	}
	want := "an object"
	if empty.Kind() == '[' {
		want = "a list"
	}
	return nil, fmt.Errorf("%q must be %s", strings.Join(path, "."), want)
}

// set gives path a value, at the end of its object if it had none.
func (d *document) set(value any, path ...string) error {
	parent, key := path[:len(path)-1], path[len(path)-1]
	v, err := d.container(&hujson.Object{}, parent)
	if err != nil {
		return err
	}
	object := v.Value.(*hujson.Object)
	i := memberIndex(object, key)
	if i < 0 {
		added := hujson.ObjectMember{Name: hujson.Value{Value: hujson.String(key)}, Value: hujson.Value{BeforeExtra: hujson.Extra(" ")}}
		if i = len(object.Members); i == 0 {
			added.Name.BeforeExtra, object.AfterExtra = d.lineAt(len(path)), d.lineAt(len(parent))
		} else {
			added.Name.BeforeExtra = object.Members[i-1].Name.BeforeExtra
		}
		object.Members = append(object.Members, added)
	} else if old := &object.Members[i].Value; isEmpty(old) {
		d.emptied[strings.Join(path, ".")] = hujson.Value{Value: old.Value}.String()
	}
	object.Members[i].Value.Value, err = d.encode(value, object.Members[i].Name.BeforeExtra)
	return err
}

// push adds a value to the end of the list at path.
func (d *document) push(value any, path ...string) error {
	v, err := d.container(&hujson.Array{}, path)
	if err != nil {
		return err
	}
	array := v.Value.(*hujson.Array)
	var added hujson.Value
	if n := len(array.Elements); n == 0 {
		added.BeforeExtra, array.AfterExtra = d.lineAt(len(path)+1), d.lineAt(len(path))
	} else {
		added.BeforeExtra = array.Elements[n-1].BeforeExtra
	}
	added.Value, err = d.encode(value, added.BeforeExtra)
	array.Elements = append(array.Elements, added)
	return err
}

// lineAt returns the white space that starts a line at a depth of nesting.
func (d *document) lineAt(depth int) hujson.Extra {
	if d.indent == "" {
		return nil
	}
	return hujson.Extra(d.newline + strings.Repeat(d.indent, depth))
}

// lineIndent returns the indentation that space ends with, and whether it starts a line at all.
func lineIndent(space hujson.Extra) (string, bool) {
	i := bytes.LastIndexByte(space, '\n')
	if i < 0 {
		return "", false
	}
	return string(space[i+1:]), true
}

// encode writes a value in the file's style, for a place that comes after the given white space.
func (d *document) encode(value any, after hujson.Extra) (hujson.ValueTrimmed, error) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if indent, ownLine := lineIndent(after); ownLine {
		encoder.SetIndent(indent, d.indent)
	}
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	v, err := hujson.Parse([]byte(strings.ReplaceAll(out.String(), "\n", d.newline)))
	return v.Value, err
}

// removeElements deletes from a list what unwanted picks, and reports whether there was any.
func removeElements(list *hujson.Value, unwanted func(*hujson.Value) bool) bool {
	all := elements(list)
	var kept []hujson.Value
	for i := range all {
		if !unwanted(&all[i]) {
			kept = append(kept, all[i])
		}
	}
	if len(kept) == len(all) {
		return false
	}
	if len(kept) > 0 {
		kept[0].BeforeExtra = all[0].BeforeExtra
		kept[len(kept)-1].AfterExtra = nil // or a comma would follow
	}
	list.Value.(*hujson.Array).Elements = kept
	return true
}

// remove takes the value at path out of the file, or puts back the empty one that was there.
// Objects above it that are left empty go the same way.
func (d *document) remove(path ...string) {
	v, name := d.get(path...), strings.Join(path, ".")
	if before, err := hujson.Parse([]byte(d.emptied[name])); err == nil {
		v.Value = before.Value
		delete(d.emptied, name)
		return
	}
	if len(path) == 0 {
		v.Value = &hujson.Object{}
		return
	}
	parent := path[:len(path)-1]
	object := d.get(parent...).Value.(*hujson.Object)
	i := memberIndex(object, path[len(path)-1])
	object.Members = slices.Delete(object.Members, i, i+1)
	if n := len(object.Members); n > 0 {
		object.Members[n-1].Value.AfterExtra = nil // or a comma would follow
	} else {
		d.remove(parent...)
	}
}
