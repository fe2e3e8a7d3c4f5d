package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/lesionlab/lesionlab/infra/tables"
	"github.com/lesionlab/lesionlab/models/results"
)

// path resolves a name as the binary does.
func (l lab) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(l.dir, name)
}

func (l lab) read(name string) string {
	l.Helper()
	content, err := os.ReadFile(l.path(name))
	l.must(err)
	return string(content)
}

func (l lab) write(name, content string) {
	l.Helper()
	l.must(os.MkdirAll(filepath.Dir(l.path(name)), 0o777))
	l.must(os.WriteFile(l.path(name), []byte(content), 0o666))
}

// edit replaces the first occurrence of a text, which must be there.
func (l lab) edit(name, from, to string) {
	l.Helper()
	content := l.read(name)
	if !strings.Contains(content, from) {
		l.Fatalf("%s does not hold %q", name, from)
	}
	l.write(name, strings.Replace(content, from, to, 1))
}

// files returns the content of every file below a folder, by slash-separated name.
func (l lab) files(folder string) map[string]string {
	l.Helper()
	files, err := readFiles(l.path(folder))
	l.must(err)
	return files
}

func readFiles(folder string) (map[string]string, error) {
	files, root := map[string]string{}, os.DirFS(folder)
	return files, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(root, name)
		files[name] = string(content)
		return err
	})
}

// trials reads the trials table of a results folder.
func (l lab) trials(folder string) (all []results.Series) {
	l.Helper()
	content := strings.NewReader(l.read(filepath.Join(folder, "trials.parquet")))
	l.must(tables.ReadTrials(content, content.Size(), func(series results.Series) error {
		all = append(all, series)
		return nil
	}))
	return all
}
