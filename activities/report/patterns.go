package report

import (
	"fmt"
	"strings"

	"github.com/lesionlab/lesionlab/activities/report/internal/figure"
	"github.com/lesionlab/lesionlab/models/results"
)

// These bounds keep the page small, however large the study and its pictures.
const (
	maxSheets      = 12
	maxSheetLevels = 10
	maxPixels      = 3_000_000
)

// sheet is the pictures of one variant under one damage entry and one treatment.
type sheet struct {
	figure.Sheet
	nameParts []string
	// levels counts those that have pictures, shown or not.
	levels int
}

// sheets lists every sheet that has pictures, without drawing any.
func (s *study) sheets() []sheet {
	exhibits := make(map[results.Condition][]results.Recall, len(s.Exhibits))
	for _, exhibit := range s.Exhibits {
		exhibits[exhibit.Condition] = exhibit.Recalls
	}
	var sheets []sheet
	for _, v := range s.networks {
		lesions := scored(lesionsOf(v))
		if len(lesions) == 0 {
			lesions = []lesion{{v, results.Damage{Name: "healthy"}}}
		}
		for _, l := range lesions {
			for _, repair := range s.treatmentsOf(l) {
				if sheet := s.sheet(exhibits, l, repair); len(sheet.Columns) > 0 {
					sheets = append(sheets, sheet)
				}
			}
		}
	}
	return sheets
}

func (s *study) sheet(exhibits map[results.Condition][]results.Recall, l lesion, repair string) sheet {
	var columns, damaged []figure.Column
	if recalls := exhibits[healthy(l.variant, repair)]; len(recalls) > 0 {
		columns = append(columns, figure.Column{Label: "healthy", Recalls: recalls})
	}
	for _, level := range l.Levels {
		if recalls := exhibits[l.at(level, repair)]; len(recalls) > 0 {
			damaged = append(damaged, figure.Column{Label: levelText(level), Recalls: recalls})
		}
	}
	variant := s.variantLabel(l.variant)
	result := sheet{
		Sheet: figure.Sheet{
			Title:        l.Name,
			Subtitle:     variant,
			ColumnsTitle: strings.TrimSuffix("Recalled · "+l.Axis, " · "),
			Columns:      append(columns, figure.Spread(damaged, maxSheetLevels)...),
		},
		nameParts: []string{variant, l.Name},
		levels:    len(damaged),
	}
	if len(l.variant.Repairs) > 0 {
		result.Title += ", " + repairText(repair)
		result.nameParts = append(result.nameParts, repairText(repair))
	}
	return result
}

func (p *page) writeSheets(sheets []sheet) {
	shown, pixels := 0, 0
	for _, sheet := range sheets[:min(len(sheets), maxSheets)] {
		if pixels += sheet.Pixels(); pixels > maxPixels && shown > 0 {
			break
		}
		shown++
	}
	note := "Each row is one cue given to the first replicate’s network: the pattern that was stored, the cue, " +
		"and what came back. These are examples; the scores count every cue and replicate."
	if shown < len(sheets) {
		note += fmt.Sprintf(" To keep the page small, it shows the first %d of %d combinations of variant, damage and repair.",
			shown, len(sheets))
	}
	p.writeNote(note)
	var painter figure.Painter
	p.writeGallery(func() {
		for _, sheet := range sheets[:shown] {
			caption := withNote("Patterns for "+brief(sheet.Title), brief(sheet.Subtitle)) + "."
			if sheet.levels > maxSheetLevels {
				caption += fmt.Sprintf(" %d of the %d levels are shown.", maxSheetLevels, sheet.levels)
			}
			p.writeFigure(sheet.Draw(&painter), caption, "patterns", sheet.nameParts...)
		}
	})
}
