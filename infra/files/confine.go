package files

import (
	"errors"
	"slices"
	"strings"
)

// ErrOutside means that a path lies outside the folders that may be read.
var ErrOutside = errors.New("outside the folders that may be read")

// Confined returns a base from which only paths at or below these s3:// folders can be read, however
// they are reached. The folder "s3://" admits every bucket.
func Confined(folders ...string) Path {
	base := Local(".")
	base.within = []string{}
	for _, folder := range folders {
		base.within = append(base.within, strings.TrimSuffix(folder, "/")+"/")
	}
	return base
}

func (p Path) admit() error {
	holds := func(folder string) bool { return strings.HasPrefix(p.String()+"/", folder) }
	if p.within == nil || !p.IsLocal() && slices.ContainsFunc(p.within, holds) {
		return nil
	}
	return p.note(ErrOutside)
}
