package tables

// decimalMark returns the one decimal mark of the whole table: the stated one if it is not 0,
// else the one that its numbers show, else the one that its separator implies.
func (s *survey) decimalMark(stated byte) (byte, error) {
	point, comma := s.has(pointNumber), s.has(commaNumber)
	switch {
	case stated == '.' && comma:
		cell, _ := s.firstOf(commaNumber)
		return 0, errorAt(cell.line, "%s is not a number under `decimal: point`; correct it or that setting", cell)
	case stated == ',' && point:
		cell, _ := s.firstOf(pointNumber)
		return 0, errorAt(cell.line, "%s is not a number under `decimal: comma`; correct it or that setting", cell)
	case stated != 0:
		return stated, nil
	case point && comma:
		earlier, _ := s.firstOf(pointNumber)
		later, _ := s.firstOf(commaNumber)
		if later.line < earlier.line {
			earlier, later = later, earlier
		}
		return 0, errorAt(later.line, "%s has another decimal mark than %s on line %d; use one mark throughout", later, earlier, earlier.line)
	case point:
		return '.', nil
	case comma:
		return ',', nil
	case s.body.separator == ',' && s.has(eitherPoint):
		return '.', nil
	case s.body.separator == ';' && s.has(eitherComma):
		return ',', nil
	}
	for _, kind := range []cellKind{eitherComma, eitherPoint} {
		if cell, found := s.firstOf(kind); found {
			return 0, errorAt(cell.line, "%s could have decimals or thousands; set `decimal: point` or `decimal: comma`", cell)
		}
	}
	return '.', nil
}
