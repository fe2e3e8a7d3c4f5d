package pictures

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

var (
	readable = strings.Fields(".png .jpg .jpeg .jpe .jfif")
	// Leaving these out in silence would run a study on fewer pictures than the user sees.
	unreadable = strings.Fields(`.avif .bmp .cr2 .cr3 .dcm .dng .gif .heic .heif .jp2 .jxl .nef .arw .raw
		.pbm .pgm .pnm .ppm .psd .svg .tga .tif .tiff .webp`)
)

func listPictures(dir string) ([]picture, error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s: this is a file, not a folder of pictures", dir)
	}
	files, err := listLevel(dir, 0)
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s: the folder holds no PNG or JPEG pictures", dir)
	}
	return files, err
}

// listLevel looks one level deeper than it accepts, to tell the user of pictures it would miss.
func listLevel(dir string, depth int) ([]picture, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, pathError(dir, err)
	}
	var files []picture
	for _, name := range visibleNames(entries) {
		path, extension := filepath.Join(dir, name), strings.ToLower(filepath.Ext(name))
		info, err := os.Stat(path) // follows links
		switch {
		case err == nil && info.IsDir():
			if depth < 2 {
				inner, err := listLevel(path, depth+1)
				if err != nil {
					return nil, err
				}
				files = append(files, inner...)
			}
		case slices.Contains(unreadable, extension):
			return nil, fmt.Errorf("%s: only PNG and JPEG pictures can be read; convert or remove this one", path)
		case !slices.Contains(readable, extension):
		case err != nil:
			return nil, pathError(path, err)
		case !info.Mode().IsRegular():
			return nil, fmt.Errorf("%s: this is a device or a pipe, not a picture", path)
		case depth == 0:
			files = append(files, picture{path: path, label: norm.NFC.String(strings.TrimSuffix(name, filepath.Ext(name)))})
		case depth == 1:
			files = append(files, picture{path: path, label: norm.NFC.String(filepath.Base(dir))})
		default:
			return nil, fmt.Errorf("%s: pictures may lie only one subfolder deep; move this one up", path)
		}
	}
	return files, nil
}

// visibleNames returns the names in natural order, in which "face2" comes before "Face10".
func visibleNames(entries []fs.DirEntry) []string {
	var names []string
	keys := map[string]string{}
	for _, entry := range entries {
		if name := entry.Name(); !strings.HasPrefix(name, ".") && name != "__MACOSX" && name != "@eaDir" {
			names, keys[name] = append(names, name), naturalKey(name)
		}
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(cmp.Compare(keys[a], keys[b]), cmp.Compare(a, b)) })
	return names
}

var digitRun = regexp.MustCompile(`\d+`)

// naturalKey puts its length before each number. It avoids collation tables, whose order may
// change with a library's version and would change the results with it.
func naturalKey(name string) string {
	name = strings.ToLower(norm.NFC.String(name))
	name = strings.ReplaceAll(name, ".", "\x00") // "a.png" comes before "a (2).png"
	return digitRun.ReplaceAllStringFunc(name, func(digits string) string {
		digits = strings.TrimLeft(digits, "0")
		return fmt.Sprintf("%03d%s", len(digits), digits)
	})
}

// pathError names the file once, before the cause.
func pathError(path string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
