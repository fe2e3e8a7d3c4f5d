package starter

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lesionlab/lesionlab/examples"
	"github.com/lesionlab/lesionlab/models/settings"
	"github.com/lesionlab/lesionlab/models/study"
)

func (a *app) initCommand() *cobra.Command {
	var names []string
	var lines [][]string
	for _, template := range examples.Templates() {
		names, lines = append(names, template.Name), append(lines, []string{template.Name, template.Summary})
	}
	var help strings.Builder
	help.WriteString("Write a commented study, any data it needs, and a schema for your editor.\n\nTemplates:\n")
	writeTable(&help, lines)
	return &cobra.Command{
		Use: "init [TEMPLATE]", Short: "Write a commented study to start from (default letters)", Long: help.String(),
		Args: cobra.MaximumNArgs(1), ValidArgs: names,
		RunE: func(_ *cobra.Command, arguments []string) error {
			name, err := settings.OneOf("template", strings.TrimSuffix(append(arguments, "letters")[0], ".yaml"), names)
			if err != nil {
				return badInput{err}
			}
			return a.writeTemplate(name)
		},
	}
}

func (a *app) writeTemplate(name string) error {
	files, err := examples.Files(name)
	if err != nil {
		return err
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if existing, err := os.ReadFile(path); !errors.Is(err, fs.ErrNotExist) && !bytes.Equal(existing, files[path]) {
			return badInput{fmt.Errorf("%s already exists; move it away, or run init in another folder", path)}
		}
	}
	if files[examples.SchemaFile], err = indented(study.Schema(a.families)); err != nil {
		return err
	}
	for path, content := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, content, 0o666)); err != nil {
			return err
		}
	}
	_, err = fmt.Printf("Wrote %[1]s.yaml. Run it with:\n  lesionlab run %[1]s.yaml\n", name)
	return err
}

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use: "schema", Short: "Print the JSON Schema of study files", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return printJSON(study.Schema(a.families)) },
	}
}
