package settings

import (
	"reflect"
	"slices"
)

// Schema is a JSON Schema.
type Schema map[string]any

// SchemaOf describes the struct that defaults points to, taking its values as the defaults.
func SchemaOf(defaults any) Schema {
	return schemaOf(field{}, reflect.ValueOf(defaults).Elem(), nil)
}

// schemaOf describes a value that lies within the enclosing struct types.
func schemaOf(f field, value reflect.Value, enclosing []reflect.Type) Schema {
	switch value.Kind() {
	case reflect.Pointer:
		if value.IsNil() {
			return schemaOf(f, reflect.Zero(value.Type().Elem()), enclosing)
		}
		return schemaOf(f, value.Elem(), enclosing)
	case reflect.Struct:
		return structSchema(value, enclosing)
	case reflect.Slice:
		item := schemaOf(f, reflect.Zero(value.Type().Elem()), enclosing)
		forms := []Schema{{"type": "array", "items": item}, item}
		if f.has("word") {
			forms = append(forms, Schema{"const": f.Tag.Get("word")})
		}
		return Schema{"anyOf": forms}
	}
	schema := Schema{"type": "integer"}
	switch value.Kind() {
	case reflect.String:
		if schema["type"] = "string"; !f.has("oneof") {
			schema["type"] = []string{"string", "number"} // a label such as 3 needs no quotes
		}
	case reflect.Bool:
		schema["type"] = "boolean"
	case reflect.Float64:
		schema["type"] = "number"
	}
	if f.has("oneof") {
		schema["enum"] = f.words("oneof")
	}
	for _, b := range bounds {
		if limit, set := f.limit(b); set {
			schema[b.schemaKeyword] = limit
		}
	}
	if !value.IsZero() {
		schema["default"] = value.Interface()
	}
	return schema
}

func structSchema(value reflect.Value, enclosing []reflect.Type) Schema {
	if value.Type() == reflect.TypeFor[Section]() {
		return Schema{"type": "object"}
	}
	properties, required := Schema{}, []string{}
	var shorthand Schema
	for _, f := range fieldsOf(value.Type()) {
		if f.Type == reflect.SliceOf(value.Type()) && slices.Contains(enclosing, value.Type()) {
			continue // a type may list its own kind, but only one level deep
		}
		property := schemaOf(f, value.FieldByIndex(f.Index), append(enclosing, value.Type()))
		property["description"] = f.Tag.Get("help")
		properties[f.key] = property
		if f.has("required") && !f.has("for") {
			required = append(required, f.key)
		}
		if f.has("shorthand") {
			shorthand = property
		}
	}
	schema := Schema{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
	if shorthand != nil {
		return Schema{"anyOf": []Schema{schema, shorthand}}
	}
	return schema
}
