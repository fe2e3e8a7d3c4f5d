package store

import (
	"fmt"
	"strings"
)

// Both limits stay well inside those of file systems and S3.
const (
	maxKeyLength  = 512
	maxNameLength = 200
)

// CheckKey accepts names joined by slashes. A name consists of a-z, 0-9, '.',
// '_' and '-', and neither starts nor ends with a dot. Capitals are refused
// because some file systems would merge keys that differ only in case.
func CheckKey(key string) error {
	if !safeKey(key) {
		return MarkPermanent(fmt.Errorf("unsafe key %q", key))
	}
	return nil
}

// CheckPrefix accepts any text that a valid key can start with.
func CheckPrefix(prefix string) error {
	if !safeKey(prefix) && !safeKey(prefix+"a") {
		return MarkPermanent(fmt.Errorf("unsafe key prefix %q", prefix))
	}
	return nil
}

func safeKey(key string) bool {
	for name := range strings.SplitSeq(key, "/") {
		if name == "" || len(name) > maxNameLength || name[0] == '.' || name[len(name)-1] == '.' ||
			strings.ContainsFunc(name, unsafeRune) {
			return false
		}
	}
	return len(key) <= maxKeyLength
}

func unsafeRune(r rune) bool {
	return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '.' && r != '_' && r != '-'
}
