package settings

import (
	"errors"
	"fmt"
	"strconv"
)

// Problem is a mistake in the value of a key, such as "task.cues.flip" or "damage.0.levels".
// Document.Locate adds the file and line.
type Problem struct {
	Key, Text string
}

func (p *Problem) Error() string {
	if p.Key == "" {
		return p.Text
	}
	return p.Key + ": " + p.Text
}

// Problemf returns a Problem with a formatted text.
func Problemf(key, format string, arguments ...any) error {
	return &Problem{key, fmt.Sprintf(format, arguments...)}
}

// Under places err, which may be nil, beneath the key of the section it was found in.
func Under(section string, err error) error {
	if err == nil {
		return nil
	}
	if problem, ok := errors.AsType[*Problem](err); ok {
		return &Problem{join(section, problem.Key), problem.Text}
	}
	return &Problem{section, err.Error()}
}

// Item returns the key of an item in a list.
func Item(list string, index int) string { return join(list, strconv.Itoa(index)) }

// OutOfRange reports a value outside the range that allowed describes. It recognises a
// percentage given where a share, whose largest value is 1, belongs.
func OutOfRange(key string, value float64, allowed string, isShare bool) error {
	text := fmt.Sprintf("%s is out of range: it must be %s", Number(value), allowed)
	if isShare && value > 1 && value <= 100 {
		text += fmt.Sprintf(" (for %s%%, write %.6g)", Number(value), value/100)
	}
	return &Problem{key, text}
}

func join(section, key string) string {
	if section == "" || key == "" {
		return section + key
	}
	return section + "." + key
}
