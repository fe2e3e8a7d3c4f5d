package study

import (
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/settings"
)

// Schema returns the JSON Schema of study files, from the same tags that check them.
func Schema(families []family.Family) settings.Schema {
	schema := settings.SchemaOf(new(defaultFile()))
	schema["$schema"], schema["title"] = "http://json-schema.org/draft-07/schema#", "lesionlab study"
	var kinds []string
	var cases []settings.Schema
	modelOfKind := func(kind settings.Schema) settings.Schema {
		return settings.Schema{"properties": settings.Schema{"model": settings.Schema{
			"properties": settings.Schema{"kind": kind}, "required": []string{"kind"},
		}}}
	}
	for _, f := range families {
		model, task := f.New().Sections()
		kinds = append(kinds, f.Kind)
		cases = append(cases, settings.Schema{
			"if":   modelOfKind(settings.Schema{"const": f.Kind}),
			"then": settings.Schema{"properties": settings.Schema{"model": settings.SchemaOf(model), "task": settings.SchemaOf(task)}},
		})
	}
	schema["allOf"] = append(cases, modelOfKind(settings.Schema{"enum": kinds}))
	return schema
}

// CommonKeys lists the keys that every family shares.
func CommonKeys() []settings.Key { return settings.KeysOf("", new(defaultFile())) }

// FamilyKeys lists a family's keys under model and task.
func FamilyKeys(f family.Family) []settings.Key {
	model, task := f.New().Sections()
	return append(settings.KeysOf("model", model), settings.KeysOf("task", task)...)
}
