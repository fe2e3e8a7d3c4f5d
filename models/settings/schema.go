package settings

import "reflect"

// Schema is a JSON Schema.
type Schema map[string]any

// SchemaOf describes the struct that defaults points to, taking its values as the defaults.
func SchemaOf(defaults any) Schema {
	return schemaOf(field{}, reflect.ValueOf(defaults).Elem())
}

func schemaOf(f field, value reflect.Value) Schema {
	switch value.Kind() {
	case reflect.Pointer:
		if value.IsNil() {
			return schemaOf(f, reflect.Zero(value.Type().Elem()))
		}
		return schemaOf(f, value.Elem())
	case reflect.Struct:
		return structSchema(value)
	case reflect.Slice:
		item := schemaOf(f, reflect.Zero(value.Type().Elem()))
		return Schema{"anyOf": []Schema{{"type": "array", "items": item}, item}}
	}
	schema := Schema{"type": "integer"}
	switch value.Kind() {
	case reflect.String:
		schema["type"] = "string"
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

func structSchema(value reflect.Value) Schema {
	if value.Type() == reflect.TypeFor[Section]() {
		return Schema{"type": "object"}
	}
	properties, required := Schema{}, []string{}
	var shorthand Schema
	for _, f := range fieldsOf(value.Type()) {
		property := schemaOf(f, value.FieldByIndex(f.Index))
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
