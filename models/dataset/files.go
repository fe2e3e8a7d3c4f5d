package dataset

import "github.com/lesionlab/lesionlab/models/settings"

// PatternFiles are the keys of a study that name patterns in a table or a folder of pictures.
type PatternFiles struct {
	File    settings.Path `json:"file,omitempty" help:"A text table with one pattern in each row."`
	Folder  settings.Path `json:"folder,omitempty" help:"A folder of PNG or JPEG pictures, labelled by file or subfolder name."`
	Label   string        `json:"label,omitempty" help:"The table's column of labels."`
	OnFrom  *float64      `json:"on_from,omitempty" help:"The least value, or brightness from 0 to 255, that counts as +1."`
	Decimal string        `json:"decimal,omitempty" oneof:"point comma" help:"The table's decimal mark, if it is ambiguous."`
	Header  *bool         `json:"header,omitempty" help:"Whether the table has a header row, if that is ambiguous."`
}

// Given reports whether a file or folder is named.
func (f PatternFiles) Given() bool { return f.File != "" || f.Folder != "" }

// Check refuses keys that do not go together.
func (f PatternFiles) Check() error {
	switch {
	case f.File != "" && f.Folder != "":
		return settings.Problemf("folder", "give either file or folder, not both")
	case f.File == "" && (f.Label != "" || f.Decimal != "" || f.Header != nil):
		return settings.Problemf("", "label, decimal and header apply only to a file")
	case !f.Given() && f.OnFrom != nil:
		return settings.Problemf("on_from", "applies only to a file or folder")
	}
	return nil
}

// CheckSource is Check for patterns that are either built in or from files, with a size for pictures.
func (f PatternFiles) CheckSource(builtIn bool, width, height int) error {
	switch {
	case builtIn == f.Given():
		return settings.Problemf("", "give exactly one source of patterns: letters, file or folder")
	case (width > 0) != (height > 0) || f.Folder == "" && width > 0:
		return settings.Problemf("", "width and height go together, and only with a folder of pictures")
	}
	return f.Check()
}

// Input returns the input that a study names at key. Pictures are scaled to width and height,
// unless those are 0.
func (f PatternFiles) Input(key string, width, height int, trains bool) Input {
	source := Source{File: f.File, Folder: f.Folder, Decimal: f.Decimal, Header: f.Header}
	if f.Label != "" {
		source.Text = []string{f.Label}
	}
	if f.Folder != "" {
		source.Width, source.Height = width, height
	}
	return Input{Key: key, Source: source, Recipe: Recipe{Label: f.Label, OnFrom: f.OnFrom}, Trains: trains}
}
