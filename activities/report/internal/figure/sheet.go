package figure

import (
	"slices"

	"github.com/lesionlab/lesionlab/models/results"
)

const (
	minSheetWidth   = 300.0
	maxRowLabel     = 80.0
	maxColumnsTitle = 280.0
	smallCell       = 36.0
	largestCell     = 100.0
	// largePicture is the width in pixels beyond which a small cell would lose detail.
	largePicture = 40
	cellGap      = 8.0
	// groupGap parts what a network was given from what it made of it.
	groupGap = 10.0
	wrongInk = "#c2410c"
)

// Sheet is a grid of pictures: a row for each cue, with its stored pattern, the cue itself, and
// what was recalled in each condition.
type Sheet struct {
	Title, Subtitle string
	// ColumnsTitle says what the columns' labels measure.
	ColumnsTitle string
	// Columns is not empty. Its first supplies the stored patterns and the cues.
	Columns []Column
}

// Column is one condition of a Sheet.
type Column struct {
	Label   string
	Recalls []results.Recall
}

// Pixels counts the pixels that the sheet shows, which is what its size in bytes follows.
func (s Sheet) Pixels() int {
	pixels := 0
	for _, recall := range s.Columns[0].Recalls {
		pixels += (2 + len(s.Columns)) * len(recall.Stored.Pixels)
	}
	return pixels
}

// Draw renders the sheet.
func (s Sheet) Draw(painter *Painter) Drawing {
	cues := s.Columns[0].Recalls
	side, labelWidth := smallCell, 0.0
	for _, cue := range cues {
		labelWidth = max(labelWidth, min(textWidth(cue.Label)+1, maxRowLabel))
		if cue.Stored.Width > largePicture {
			side = min(max(2*smallCell, float64(cue.Stored.Width)), largestCell)
		}
	}
	pitch := side + cellGap
	storedX := margin + labelWidth + cellGap
	cueX := storedX + pitch
	recalledX := cueX + pitch + groupGap
	right := recalledX + float64(len(s.Columns))*pitch - cellGap

	titleRight := recalledX + min(textWidth(s.ColumnsTitle)+1, maxColumnsTitle)
	c := &canvas{width: max(minSheetWidth, right+margin, titleRight+margin)}
	y := c.heading(s.Title, s.Subtitle) + 14
	c.text(recalledX, y, atStart, clip(s.ColumnsTitle, c.width-margin-recalledX))
	c.Printf(`<path stroke="%s" stroke-width="0.6" d="M%.1f %.1fH%.1f"/>`, mutedInk, recalledX, y+9, right)
	y += 19
	c.text(storedX+side/2, y, atMiddle, "stored")
	c.text(cueX+side/2, y, atMiddle, "cue")
	for i, column := range s.Columns {
		c.columnLabel(recalledX+float64(i)*pitch+side/2, y, pitch-3, column.Label)
	}
	y += 13
	for row, cue := range cues {
		cell := fit(cue.Stored, side)
		c.text(storedX-cellGap, y+cell.height/2, atEnd, clip(cue.Label, labelWidth))
		painter.paint(c, cue.Stored, storedX, y, side)
		painter.paint(c, cue.Cue, cueX, y, side)
		for i, column := range s.Columns {
			if row >= len(column.Recalls) {
				continue
			}
			x, recall := recalledX+float64(i)*pitch, column.Recalls[row]
			painter.paint(c, recall.Recalled, x, y, side)
			if !recall.Correct {
				c.markWrong(x+cell.inset, y, cell.width, cell.height)
			}
		}
		y += max(cell.height, lineHeight) + cellGap + 1
	}
	bottom := c.legend(y+2, s.entries(c))
	return c.finish(bottom+margin, s.Title+": stored patterns, cues and what was recalled")
}

// columnLabel shrinks a label that does not fit, since a clipped number would be another number.
func (c *canvas) columnLabel(x, y, room float64, label string) {
	c.Printf(`<g font-size="%.1f">`, fontSize*min(1, room/textWidth(label)))
	c.text(x, y, atMiddle, label)
	c.Printf(`</g>`)
}

// markWrong frames a picture and puts a cross on its corner.
func (c *canvas) markWrong(x, y, width, height float64) {
	c.Printf(`<g stroke="%s" stroke-width="1.3"><path fill="none" d="M%.1f %.1fh%.1fv%.1fh-%.1[4]fz"/>`,
		wrongInk, x-1.5, y-1.5, width+3, height+3)
	c.Printf(`<circle cx="%.1f" cy="%.1f" r="4.2" fill="%s"/><path stroke="#fff" d="M%.1[1]f %.1[2]fm-2.2-2.2l4.4 4.4m0-4.4l-4.4 4.4"/></g>`,
		x+width, y, wrongInk)
}

func (s Sheet) entries(c *canvas) []entry {
	var anyWrong, anyLost bool
	for _, column := range s.Columns {
		for _, recall := range column.Recalls {
			anyWrong = anyWrong || !recall.Correct
			anyLost = anyLost || slices.Contains(recall.Recalled.Pixels, results.Lost)
		}
	}
	const side = 10.0
	var entries []entry
	if anyWrong {
		entries = append(entries, entry{"wrong recall", func(x, y float64) {
			c.markWrong(x+sampleWidth-side-4, y-side/2+1, side, side)
		}})
	}
	if anyLost {
		entries = append(entries, entry{"lost neuron", func(x, y float64) {
			c.Printf(`<rect x="%.1f" y="%.1f" width="%g" height="%[3]g" fill="%s"/>`,
				x+sampleWidth-side, y-side/2, side, hex(pixelColours[results.Lost]))
		}})
	}
	return entries
}
