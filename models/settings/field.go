// Package settings reads YAML into structs, with errors that give the file, line and remedy.
//
// One set of struct tags drives decoding, the JSON Schema and store keys:
//
//	json       the key
//	help       a sentence for editors
//	required   the key must be given
//	oneof      the allowed words, separated by spaces
//	min, max   inclusive bounds; above and below are exclusive. On a list they bound each item
//	for        the values of the sibling key "kind" under which this key is allowed
//	word       a word that may stand in place of a list, and leaves it empty but not nil
//	shorthand  a lone value given in place of the enclosing mapping sets this key
//	stage      "evaluate" marks a key that cannot change the healthy network
//
// Keys that are absent keep the value that the struct already holds, which is how defaults are set.
package settings

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Path is a file or folder named in a study. Paths never enter store keys.
type Path string

// Section is a value that the caller decodes separately, once it knows the type.
type Section struct{}

type field struct {
	reflect.StructField
	key string
}

func fieldsOf(structure reflect.Type) []field {
	var fields []field
	for _, member := range reflect.VisibleFields(structure) {
		if key, _, _ := strings.Cut(member.Tag.Get("json"), ","); key != "" && key != "-" {
			fields = append(fields, field{member, key})
		}
	}
	return fields
}

func (f field) has(tag string) bool { return f.Tag.Get(tag) != "" }

func (f field) words(tag string) []string { return strings.Fields(f.Tag.Get(tag)) }

// appliesTo leaves a kind that has a default for the section's owner to check.
func (f field) appliesTo(kind string) bool {
	return !f.has("for") || kind == "" || slices.Contains(f.words("for"), kind)
}

// bound is one kind of limit on a number.
type bound struct {
	tag, schemaKeyword, phrase string
	holds                      func(value, limit float64) bool
}

var bounds = []bound{
	{"min", "minimum", "at least", func(value, limit float64) bool { return value >= limit }},
	{"above", "exclusiveMinimum", "above", func(value, limit float64) bool { return value > limit }},
	{"max", "maximum", "at most", func(value, limit float64) bool { return value <= limit }},
	{"below", "exclusiveMaximum", "below", func(value, limit float64) bool { return value < limit }},
}

func (f field) limit(b bound) (float64, bool) {
	limit, err := strconv.ParseFloat(f.Tag.Get(b.tag), 64)
	return limit, err == nil
}
