// Package examples holds the example studies, which are also the templates of lesionlab init.
package examples

//go:generate go run ./generate

import (
	"embed"
	"io/fs"
	"regexp"
	"strings"
)

// SchemaFile is the JSON Schema that the first line of every example points editors to.
const SchemaFile = "lesionlab.schema.json"

//go:embed *.yaml synthetic-*
var content embed.FS

// Template is an example's name, and the comment on its second line.
type Template struct{ Name, Summary string }

// Templates lists the examples in alphabetical order.
func Templates() []Template {
	names, _ := fs.Glob(content, "*.yaml") // the pattern is valid, and the files are built in
	var templates []Template
	for _, name := range names {
		text, _ := content.ReadFile(name)
		summary := strings.SplitN(string(text), "\n", 3)[1]
		templates = append(templates, Template{strings.TrimSuffix(name, ".yaml"), strings.Trim(summary, "# \r")})
	}
	return templates
}

// Files returns an example's study file and the data that it names, by slash-separated path.
func Files(name string) (map[string][]byte, error) {
	text, err := content.ReadFile(name + ".yaml")
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{name + ".yaml": text}
	for _, data := range regexp.MustCompile(`synthetic-[\w.-]*\w`).FindAllString(string(text), -1) {
		err := fs.WalkDir(content, data, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				files[path], err = content.ReadFile(path)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}
