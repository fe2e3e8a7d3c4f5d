package tables

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lesionlab/lesionlab/infra/files"
)

// binaryFormats maps the first bytes of files that get mistaken for text tables to advice.
var binaryFormats = map[string]string{
	"PK\x03\x04":       "this is a spreadsheet workbook or a ZIP archive, not a text table; save the sheet as CSV",
	"\xd0\xcf\x11\xe0": "this is an Excel or other Office file, not a text table; save the sheet as CSV",
	"\x1f\x8b":         "this is a gzip archive, not a text table; unpack it first",
	"PAR1\x15":         "this is a Parquet file, not a text table; save it as CSV",
	"%PDF-":            "this is a PDF document, not a text table; save the data as CSV",
}

// loadText returns a file's content as valid UTF-8.
func loadText(path files.Path) (string, error) {
	info, err := path.Stat()
	switch {
	case err != nil:
		return "", err
	case info.IsDir():
		return "", errors.New("this is a folder, not a table")
	case !info.Mode().IsRegular():
		return "", errors.New("this is a device or a pipe, not a table")
	case info.Size() > maxFileBytes:
		return "", fmt.Errorf("the file is larger than the limit of %d GiB for a table", maxFileBytes>>30)
	}
	file, err := path.Open()
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()

	var text strings.Builder
	text.Grow(int(info.Size()))
	if _, err := io.Copy(&text, transform.NewReader(file, unicode.BOMOverride(transform.Nop))); err != nil {
		return "", withoutPath(err)
	}
	return text.String(), checkText(text.String())
}

// withoutPath keeps a message from naming the file twice.
func withoutPath(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}

func checkText(text string) error {
	for magic, advice := range binaryFormats {
		if strings.HasPrefix(text, magic) {
			return errors.New(advice)
		}
	}
	if at := strings.IndexByte(text, 0); at >= 0 {
		return errorAt(1+lineEnds(text[:at]), "a NUL byte shows that this is not plain text; save the table as CSV UTF-8")
	}
	if utf8.ValidString(text) {
		return nil
	}
	for at := 0; ; {
		character, size := utf8.DecodeRuneInString(text[at:])
		if character == utf8.RuneError && size == 1 {
			return errorAt(1+lineEnds(text[:at]), "byte 0x%02X is not valid UTF-8; save the table as CSV UTF-8", text[at])
		}
		at += size
	}
}

func lineEnds(text string) int {
	ends := strings.Count(text, "\n")
	if returns := strings.Count(text, "\r"); returns > 0 {
		ends += returns - strings.Count(text, "\r\n")
	}
	return ends
}
