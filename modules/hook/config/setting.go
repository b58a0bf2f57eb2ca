package config

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

var errUnknownKey = errors.New("unknown key")

// Setting is one key of a Config, tied to the field that holds its value.
type Setting struct {
	// Key is the name in config.toml, with its table: "archive.format".
	Key   string
	tag   reflect.StructTag
	field reflect.Value
}

// Settings lists every key, in the order that the docs give them.
func (c *Config) Settings() []Setting {
	return settingsOf(reflect.ValueOf(c).Elem(), "")
}

func settingsOf(table reflect.Value, prefix string) []Setting {
	var all []Setting
	for field, value := range table.Fields() {
		switch name := field.Tag.Get("toml"); {
		case field.Anonymous:
			all = append(all, settingsOf(value, prefix)...)
		case value.Kind() == reflect.Struct:
			all = append(all, settingsOf(value, prefix+name+".")...)
		case name != "":
			all = append(all, Setting{Key: prefix + name, tag: field.Tag, field: value})
		}
	}
	return all
}

// Lookup finds a setting. Letter case, dashes and underscores do not matter.
func (c *Config) Lookup(key string) (Setting, error) {
	for _, s := range c.Settings() {
		if sameKey(s.Key, key) {
			return s, nil
		}
	}
	return Setting{}, fmt.Errorf("%w %q (buildtrim config show lists the keys)", errUnknownKey, key)
}

func sameKey(a, b string) bool {
	bare := func(key string) string { return strings.ReplaceAll(strings.ReplaceAll(key, "_", ""), "-", "") }
	return strings.EqualFold(bare(a), bare(b))
}

// Help says what the setting does.
func (s Setting) Help() string { return s.tag.Get("help") }

// Value returns the setting's value.
func (s Setting) Value() any {
	if list, ok := s.field.Interface().([]string); ok && list == nil {
		return []string{}
	}
	return s.field.Interface()
}

// String returns the value as TOML.
func (s Setting) String() string {
	line, _ := toml.Marshal(map[string]any{"v": s.Value()}) // Every kind of field can be written.
	return strings.TrimSpace(strings.TrimPrefix(string(line), "v ="))
}

// assign checks a value as TOML decodes it, and stores it.
func (s Setting) assign(value any) error {
	var err error
	switch field := s.field.Addr().Interface().(type) {
	case *string:
		err = s.assignText(field, value)
	case *int:
		err = s.assignNumber(field, value)
	case *[]string:
		err = s.assignList(field, value)
	case *bool:
		on, ok := value.(bool)
		if !ok {
			err = errors.New("must be true or false")
			break
		}
		*field = on
	}
	if err != nil {
		return fmt.Errorf("%s %w", s.Key, err)
	}
	return nil
}

func (s Setting) assignText(field *string, value any) error {
	text, ok := value.(string)
	if !ok {
		return errors.New("must be text in quotes")
	}
	if choices := strings.Fields(s.tag.Get("oneof")); len(choices) > 0 {
		if text = strings.ToLower(text); !slices.Contains(choices, text) {
			return fmt.Errorf("must be one of %s", strings.Join(choices, ", "))
		}
	}
	*field = text
	return nil
}

func (s Setting) assignNumber(field *int, value any) error {
	least, _ := strconv.ParseInt(s.tag.Get("min"), 10, 64)
	most, err := strconv.ParseInt(s.tag.Get("max"), 10, 64)
	if err != nil {
		most = math.MaxInt32
	}
	n, ok := value.(int64)
	if !ok || n < least || n > most {
		return fmt.Errorf("must be a whole number from %d to %d, without quotes", least, most)
	}
	*field = int(n)
	return nil
}

func (s Setting) assignList(field *[]string, value any) error {
	errNoList := errors.New(`must be a list of texts, such as ["a", "b"]`)
	items, ok := value.([]any)
	if !ok {
		return errNoList
	}
	list := make([]string, len(items))
	for i, item := range items {
		if list[i], ok = item.(string); !ok {
			return errNoList
		}
		if strings.TrimSpace(list[i]) == "" {
			return errors.New("has an empty entry")
		}
		if s.holdsPatterns() {
			if _, err := regexp.Compile(list[i]); err != nil {
				return fmt.Errorf("has a bad pattern: %w", err)
			}
		}
	}
	*field = list
	return nil
}

func (s Setting) holdsPatterns() bool { return s.tag.Get("regexp") != "" }

// assignWords stores a value that was typed on a command line.
func (s Setting) assignWords(words []string) error {
	if s.field.Kind() == reflect.Slice {
		return s.assign(s.listOf(words))
	}
	if len(words) != 1 {
		return fmt.Errorf("%s takes one value", s.Key)
	}
	if s.field.Kind() == reflect.String {
		return s.assign(words[0])
	}
	return s.assign(tomlValue(strings.ToLower(words[0])))
}

// listOf reads a list given as one word an entry, as a TOML array or, unless it holds patterns, with commas.
func (s Setting) listOf(words []string) []any {
	if len(words) == 1 {
		list, ok := tomlValue(words[0]).([]any)
		if ok && (!s.holdsPatterns() || strings.ContainsAny(words[0], `"'`) || len(list) == 0) {
			return list // Without quotes, a pattern such as [12] is a character class.
		}
	}
	list := []any{}
	for _, word := range words {
		if s.holdsPatterns() {
			list = append(list, word)
			continue
		}
		for entry := range strings.SplitSeq(word, ",") {
			if entry = strings.TrimSpace(entry); entry != "" {
				list = append(list, entry)
			}
		}
	}
	return list
}

// tomlValue decodes text as a TOML value, or returns nil.
func tomlValue(text string) any {
	var doc struct{ V any }
	if toml.Unmarshal([]byte("v = "+text), &doc) != nil {
		return nil
	}
	return doc.V
}
