package tables

import (
	"regexp"
	"slices"
)

var numberWithUnit = regexp.MustCompile(`^([$€£]?)[-+−]?\d[\d.,]*(%|[ \x{a0}][^\d\s]{1,8})?$`)

// mostDoses is how many values with a unit, such as "10 mg" and "20 mg", still count as categories.
const mostDoses = 8

// checkUnits refuses measurements typed with their unit, which would otherwise pass for as many
// categories as there are rows.
func (s *survey) checkUnits() error {
	type suspect struct {
		columnSurvey
		unit   string
		values []string
		first  foundCell
	}
	var suspects []*suspect
	for _, column := range s.columns {
		if column.isText && !s.keepText[column.index] {
			suspects = append(suspects, &suspect{columnSurvey: column})
		}
	}
	for rows := s.body; len(suspects) > 0 && rows.next(); {
		suspects = slices.DeleteFunc(suspects, func(c *suspect) (cleared bool) {
			cell := rows.cells[c.index]
			if !isWord(cell) || slices.Contains(c.values, cell) {
				return false
			}
			match := numberWithUnit.FindStringSubmatch(cell)
			if match == nil {
				return true
			}
			if c.values == nil {
				c.unit, c.first = match[1]+match[2], foundCell{rows.line, cell, c.name}
			}
			c.values = append(c.values, cell)
			return c.unit == "" || c.unit != match[1]+match[2]
		})
		for _, c := range suspects {
			if len(c.values) > mostDoses {
				return errorAt(c.first.line, "%s is a number with a unit; move the unit to the column's name", c.first)
			}
		}
	}
	return nil
}
