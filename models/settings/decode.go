package settings

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/lesionlab/lesionlab/models/suggest"
)

// Decode fills the struct that into points to from the mapping at key, "" being the whole
// document. Its error is a Problem.
func (d *Document) Decode(key string, into any) error {
	node, _, whole := d.find(key)
	if !whole || isNull(node) {
		node = &yaml.Node{Kind: yaml.MappingNode}
	}
	return decodeStruct(node, key, reflect.ValueOf(into).Elem())
}

func decode(node *yaml.Node, key string, f field, into reflect.Value) error {
	switch into.Kind() {
	case reflect.Pointer:
		if into.IsNil() {
			into.Set(reflect.New(into.Type().Elem()))
		}
		return decode(node, key, f, into.Elem())
	case reflect.Struct:
		if into.Type() == reflect.TypeFor[Section]() {
			return nil
		}
		return decodeStruct(node, key, into)
	case reflect.Slice:
		list := items(node)
		if f.has("word") && strings.EqualFold(node.Value, f.Tag.Get("word")) {
			into.Set(reflect.MakeSlice(into.Type(), 0, 0))
			return nil
		} else if len(list) == 0 && f.has("required") {
			return Problemf(key, "give at least one value")
		}
		into.SetZero() // an empty list stays nil, like an absent one, so both give one store key
		into.Grow(len(list))
		into.SetLen(len(list))
		for i, item := range list {
			itemKey := key
			if node.Kind == yaml.SequenceNode {
				itemKey = Item(key, i)
			}
			if err := decode(item, itemKey, f, into.Index(i)); err != nil {
				return err
			}
		}
		return nil
	}
	if node.Kind != yaml.ScalarNode || isNull(node) {
		return Problemf(key, "expected a single value, found %s", describe(node))
	}
	switch into.Kind() {
	case reflect.String:
		return decodeText(node.Value, key, f, into)
	case reflect.Bool:
		truth, known := truths[strings.ToLower(node.Value)]
		if !known {
			return Problemf(key, "expected true or false, found %s", describe(node))
		}
		into.SetBool(truth)
		return nil
	default:
		return decodeNumber(node, key, f, into)
	}
}

var truths = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}

func decodeStruct(node *yaml.Node, key string, into reflect.Value) error {
	fields := fieldsOf(into.Type())
	if node.Kind != yaml.MappingNode {
		return decodeShorthand(node, key, fields, into)
	}
	given := map[string]*yaml.Node{}
	for i := 0; i < len(node.Content); i += 2 {
		name := node.Content[i].Value
		if given[name] != nil {
			return Problemf(join(key, name), "given twice")
		}
		if !slices.ContainsFunc(fields, func(f field) bool { return f.key == name }) {
			return unknownKey(join(key, name), name, fields)
		}
		given[name] = node.Content[i+1]
	}
	kind := ""
	for _, f := range fields {
		value, target := given[f.key], into.FieldByIndex(f.Index)
		switch {
		case value == nil || isNull(value):
			if f.has("required") && f.appliesTo(kind) {
				return missingKey(key, f)
			}
		case !f.appliesTo(kind):
			return Problemf(join(key, f.key), "does not apply to kind %s, only to %s", kind, strings.Join(f.words("for"), ", "))
		default:
			if err := decode(value, join(key, f.key), f, target); err != nil {
				return err
			}
		}
		if f.key == "kind" {
			kind = target.String()
		}
	}
	return nil
}

func decodeShorthand(node *yaml.Node, key string, fields []field, into reflect.Value) error {
	i := slices.IndexFunc(fields, func(f field) bool { return f.has("shorthand") })
	if i < 0 {
		return Problemf(key, "expected keys and values, found %s", describe(node))
	}
	target := into.FieldByIndex(fields[i].Index)
	if err := decode(node, key, fields[i], target); err != nil {
		return err
	}
	for other, f := range fields {
		if other != i && f.has("required") && f.appliesTo(target.String()) {
			return missingKey(key, f)
		}
	}
	return nil
}

func unknownKey(key, name string, fields []field) error {
	valid := make([]string, len(fields))
	for i, f := range fields {
		valid[i] = f.key
	}
	if nearest := suggest.Nearest(name, valid); nearest != "" {
		return Problemf(key, "unknown key; did you mean %q?", nearest)
	}
	if _, err := strconv.Atoi(name); err == nil {
		return Problemf(key, "unknown key; if it is part of a number, write that with a decimal point and no commas")
	}
	return Problemf(key, "unknown key; the keys here are %s", strings.Join(valid, ", "))
}

func missingKey(section string, f field) error {
	text := "the key " + f.key + " is missing"
	if f.has("oneof") {
		text += "; use one of " + strings.Join(f.words("oneof"), ", ")
	}
	return &Problem{section, text}
}

func decodeText(text, key string, f field, into reflect.Value) (err error) {
	if f.has("oneof") {
		text, err = OneOf(key, text, f.words("oneof"))
	}
	into.SetString(text)
	return err
}

// OneOf returns the choice that word spells, in any letter case.
func OneOf(key, word string, choices []string) (string, error) {
	for _, choice := range choices {
		if strings.EqualFold(word, choice) {
			return choice, nil
		}
	}
	text := fmt.Sprintf("%.60q is not one of %s", word, strings.Join(choices, ", "))
	if nearest := suggest.Nearest(word, choices); nearest != "" {
		text += fmt.Sprintf("; did you mean %q?", nearest)
	}
	return "", &Problem{key, text}
}

// NotWhole begins the refusal of a fraction by a key that counts.
const NotWhole = "expected a whole number"

func decodeNumber(node *yaml.Node, key string, f field, into reflect.Value) error {
	digits := strings.ReplaceAll(node.Value, "_", "")
	value, err := strconv.ParseFloat(digits, 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return Problemf(key, "expected a number, found %s%s", describe(node), spellingHint(digits))
	}
	if err := checkBounds(value, key, f); err != nil {
		return err
	}
	if into.CanFloat() {
		into.SetFloat(value + 0) // adding 0 turns -0 into 0, so both give one store key
		return nil
	}
	if whole, err := strconv.ParseUint(digits, 10, 64); err == nil && into.CanUint() {
		into.SetUint(whole)
		return nil
	}
	if value != math.Trunc(value) || math.Abs(value) > 1<<53 {
		return Problemf(key, "%s, found %s", NotWhole, describe(node))
	}
	into.Set(reflect.ValueOf(value).Convert(into.Type()))
	return nil
}

func spellingHint(text string) string {
	if number, isPercentage := strings.CutSuffix(text, "%"); isPercentage {
		if value, err := strconv.ParseFloat(strings.TrimSpace(number), 64); err == nil {
			return fmt.Sprintf("; write it as %.6g", value/100)
		}
	}
	if strings.Contains(text, ",") {
		return "; write numbers with a decimal point and no commas, and lists in [brackets]"
	}
	return ""
}

func checkBounds(value float64, key string, f field) error {
	var phrases []string
	inRange := true
	for _, b := range bounds {
		if limit, set := f.limit(b); set {
			phrases = append(phrases, b.phrase+" "+Number(limit))
			inRange = inRange && b.holds(value, limit)
		}
	}
	if inRange {
		return nil
	}
	return OutOfRange(key, value, strings.Join(phrases, " and "), f.Tag.Get("max") == "1" || f.Tag.Get("below") == "1")
}
