package settings

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Key describes one setting to a person.
type Key struct {
	// Path is as in a sweep, with N for an item of a list.
	Path, Help string
	// Facts are its type, bounds and default, and the kinds that take it.
	Facts []string
}

// KeysOf lists the keys of the struct that defaults points to, and of those within it, under a path.
func KeysOf(path string, defaults any) []Key {
	return keysOf(path, reflect.ValueOf(defaults).Elem(), nil)
}

func keysOf(path string, section reflect.Value, enclosing []reflect.Type) (keys []Key) {
	enclosing = append(enclosing, section.Type())
	for _, f := range fieldsOf(section.Type()) {
		value, lists := innermost(section.FieldByIndex(f.Index))
		key := Key{Path: join(path, f.key), Help: f.Tag.Get("help"), Facts: f.facts(value, lists)}
		if initial := reflect.Indirect(section.FieldByIndex(f.Index)); value.Kind() != reflect.Struct && initial.IsValid() && !initial.IsZero() {
			key.Facts = append(key.Facts, "default "+spelt(initial))
		}
		keys = append(keys, key)
		if value.Kind() == reflect.Struct && !slices.Contains(enclosing, value.Type()) {
			keys = append(keys, keysOf(key.Path+strings.Repeat(".N", lists), value, enclosing)...)
		}
	}
	return keys
}

// innermost follows pointers and lists to a single value, and counts the lists.
func innermost(value reflect.Value) (inner reflect.Value, lists int) {
	for {
		switch kind := value.Kind(); {
		case kind == reflect.Pointer && !value.IsNil():
			value = value.Elem()
		case kind == reflect.Pointer:
			value = reflect.Zero(value.Type().Elem())
		case kind == reflect.Slice:
			value, lists = reflect.Zero(value.Type().Elem()), lists+1
		default:
			return value, lists
		}
	}
}

func (f field) facts(value reflect.Value, lists int) (facts []string) {
	add := func(holds bool, fact string) {
		if holds {
			facts = append(facts, fact)
		}
	}
	add(f.has("for"), "for "+strings.Join(f.words("for"), ", "))
	add(f.has("required"), "required")
	add(lists > 0, "a list"+strings.Repeat(" of lists", max(lists-1, 0)))
	add(f.has("word"), "or "+f.Tag.Get("word"))
	add(f.has("oneof"), strings.Join(f.words("oneof"), " | "))
	add(value.Kind() == reflect.Bool, "true | false")
	for _, b := range bounds {
		limit, set := f.limit(b)
		add(set, b.phrase+" "+Number(limit))
	}
	add(f.has("shorthand"), "may stand for its whole section")
	return facts
}

func spelt(value reflect.Value) string {
	if value.Kind() != reflect.Slice {
		return fmt.Sprint(value.Interface())
	}
	items := make([]string, value.Len())
	for i := range items {
		items[i] = spelt(value.Index(i))
	}
	return "[" + strings.Join(items, ", ") + "]"
}
