package transcript

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
)

// maxName is the most characters in the name of a tool or an argument.
const maxName = 200

// Input holds a tool call's arguments in the order they were written.
type Input []Field

// Field is one argument. Nested values are spread out under names such as "todos.0.status".
type Field struct {
	Name  string
	Value Text
}

// Get returns the named argument, which is empty if the call has none.
func (in Input) Get(name string) Text {
	for _, field := range in {
		if field.Name == name {
			return field.Value
		}
	}
	return Text{}
}

func (d decoder) input(raw json.RawMessage) Input {
	tokens := json.NewDecoder(bytes.NewReader(raw))
	tokens.UseNumber()
	return d.spread(nil, tokens, "", "")
}

// spread appends the next JSON value, which lies under key in the value named parent.
func (d decoder) spread(in Input, tokens *json.Decoder, parent, key string) Input {
	token, err := tokens.Token()
	if err != nil || token == nil {
		return in
	}
	name := key
	if parent != "" && len(parent) < maxName {
		name = parent + "." + key
	}
	opening, nested := token.(json.Delim)
	if !nested {
		value := d.text(fmt.Sprint(token))
		value.label = key
		return append(in, Field{Name: name, Value: value})
	}
	for i := 0; tokens.More(); i++ {
		key = strconv.Itoa(i)
		if opening == '{' {
			token, _ = tokens.Token()
			key = d.text(fmt.Sprint(token)).Line(maxName)
		}
		in = d.spread(in, tokens, name, key)
	}
	_, _ = tokens.Token() // the closing bracket
	return in
}
