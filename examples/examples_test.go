package examples_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"

	"github.com/lesionlab/lesionlab/examples"
	"github.com/lesionlab/lesionlab/models/study"
	"github.com/lesionlab/lesionlab/worker"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func parse(text []byte) (*study.Study, error) {
	return study.Parse(study.Source{File: "example", Text: text}, worker.Families())
}

// validator checks a study against the committed schema, as an editor would.
func validator(t *testing.T) func(text []byte) error {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile(examples.SchemaFile)
	must(t, err)
	return func(text []byte) error {
		var document any
		must(t, yaml.Unmarshal(text, &document))
		return schema.Validate(document)
	}
}

func eachExample(t *testing.T, test func(t *testing.T, template examples.Template, text []byte, files map[string][]byte)) {
	t.Helper()
	if len(examples.Templates()) == 0 {
		t.Fatal("there are no examples")
	}
	for _, template := range examples.Templates() {
		t.Run(template.Name, func(t *testing.T) {
			files, err := examples.Files(template.Name)
			must(t, err)
			test(t, template, files[template.Name+".yaml"], files)
		})
	}
}

func TestCommittedSchemaIsCurrent(t *testing.T) {
	committed, err := os.ReadFile(examples.SchemaFile)
	must(t, err)
	current, err := json.Marshal(study.Schema(worker.Families()))
	must(t, err)
	var compact bytes.Buffer
	if must(t, json.Compact(&compact, committed)); !bytes.Equal(compact.Bytes(), current) {
		t.Error("the schema is out of date; run: go generate ./examples")
	}
}

func TestExamplesAreValidAndBringTheirData(t *testing.T) {
	validate := validator(t)
	eachExample(t, func(t *testing.T, template examples.Template, text []byte, files map[string][]byte) {
		must(t, validate(text))
		parsed, err := parse(text)
		must(t, err)
		header := "# yaml-language-server: $schema=" + examples.SchemaFile + "\n# " + template.Summary + "\n"
		if parsed.Name != template.Name || !bytes.HasPrefix(text, []byte(header)) {
			t.Errorf("want the name %q, and the first lines\n%s", template.Name, header)
		}
		for _, input := range parsed.Variants[0].Design.Inputs() {
			must(t, fs.WalkDir(os.DirFS("."), input.Source.Path(), func(path string, entry fs.DirEntry, err error) error {
				if err == nil && !entry.IsDir() && len(files[path]) == 0 {
					t.Errorf("the template lacks %s; it has %v", path, slices.Sorted(maps.Keys(files)))
				}
				return err
			}))
		}
	})
}

// eachKey visits every key of a document, except the paths that a sweep or search lists.
func eachKey(node *yaml.Node, visit func(key *yaml.Node)) {
	for i, child := range node.Content {
		switch {
		case node.Kind == yaml.MappingNode && i%2 == 0:
			visit(child)
		case node.Kind != yaml.MappingNode || node.Content[i-1].Value != "sweep" && node.Content[i-1].Value != "parameters":
			eachKey(child, visit)
		}
	}
}

func TestMisspeltKeysAreRejected(t *testing.T) {
	validate := validator(t)
	eachExample(t, func(t *testing.T, _ examples.Template, text []byte, _ map[string][]byte) {
		var document yaml.Node
		must(t, yaml.Unmarshal(text, &document))
		eachKey(&document, func(key *yaml.Node) {
			key.Value += "z"
			misspelt, err := yaml.Marshal(&document)
			must(t, err)
			key.Value = strings.TrimSuffix(key.Value, "z")
			if validate(misspelt) == nil {
				t.Errorf("the schema accepts a misspelt %s on line %d", key.Value, key.Line)
			}
			if _, err := parse(misspelt); err == nil || !strings.Contains(err.Error(), key.Value) {
				t.Errorf("a misspelt %s on line %d gives %v", key.Value, key.Line, err)
			}
		})
	})
}

func TestSchemaAgreesWithTheParser(t *testing.T) {
	const letters = "model: {kind: hopfield}\ntask: {patterns: letters}\n"
	validate := validator(t)
	for text, valid := range map[string]bool{
		letters + "repair: retrain":                                  true,
		letters + "damage: {kind: prune, levels: 0.5}":               true,
		letters + "damage: [{kind: prune, levels: [-1]}]":            false,
		letters + "damage: [{kind: prune}]":                          false,
		letters + "damage: [{kind: prun, levels: [0.5]}]":            false,
		letters + "replicates: 0":                                    false,
		letters + "replicates: 1.5":                                  false,
		"model: {kind: hopfield}":                                    false,
		"{model: {kind: hopfeld}, task: {patterns: letters}}":        false,
		"{model: {kind: hopfield}, task: {patterns: digits}}":        false,
		"{model: {kind: hopfield}, task: {patterns: {file: a.csv}}}": true,
	} {
		_, err := parse([]byte(text))
		if bySchema := validate([]byte(text)); (bySchema == nil) != valid || (err == nil) != valid {
			t.Errorf("%q: the schema says %v, and the parser %v", text, bySchema, err)
		}
	}
}
