package report

import (
	"fmt"
	"strings"

	"github.com/lesionlab/lesionlab/activities/report/internal/figure"
)

const maxSlug = 40

// writeFigure numbers a drawing, shows it, and saves it under a name made of the given parts.
func (p *page) writeFigure(drawing figure.Drawing, caption, kind string, nameParts ...string) {
	path := p.unusedPath(kind, nameParts)
	p.files[path] = []byte(drawing.SVG)
	p.figures++
	p.Printf(`<figure class="%s" style="--width:%.0fpx"><div class="scroll">%s</div>`, kind, drawing.Width, drawing.SVG)
	p.Printf("<figcaption><b>Figure %d.</b> %s <a href=\"%s\">SVG</a></figcaption></figure>\n", p.figures, caption, path)
}

// unusedPath starts with the kind of figure, so that no name is empty or reserved by Windows.
func (p *page) unusedPath(kind string, parts []string) string {
	stem := "figures/" + kind
	for _, part := range parts {
		if part = slug(part); part != "" {
			stem += "-" + part
		}
	}
	path := stem + ".svg"
	for n := 2; p.files[path] != nil; n++ {
		path = fmt.Sprintf("%s_%d.svg", stem, n)
	}
	return path
}

// slug keeps ASCII letters and digits, in lower case as some file systems ignore case.
func slug(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	joined := strings.Join(words, "-")
	return strings.TrimRight(joined[:min(len(joined), maxSlug)], "-")
}

// writeGallery sets figures side by side where there is room.
func (p *page) writeGallery(figures func()) {
	p.Printf("<div class=\"gallery\">\n")
	figures()
	p.Printf("</div>\n")
}

// panel is a chart with what writeFigure needs to show it.
type panel struct {
	chart     figure.Chart
	caption   string
	nameParts []string
}

// writePanels shows the first few panels, and folds the others away.
func (p *page) writePanels(kind string, panels []panel) {
	write := func(some []panel) {
		p.writeGallery(func() {
			for _, panel := range some {
				p.writeFigure(panel.chart.Draw(), panel.caption, kind, panel.nameParts...)
			}
		})
	}
	if len(panels) > maxPanels {
		p.writeOmission(maxPanels, len(panels), "panels")
		panels = panels[:maxPanels]
	}
	rest := len(panels) - maxOpenPanels
	if rest <= 1 {
		write(panels)
		return
	}
	write(panels[:maxOpenPanels])
	p.fold(foldedOnScreen, counted(rest, "more panel"), func() { write(panels[maxOpenPanels:]) })
}

func panelOf(index, count int) string { return fmt.Sprintf("panel %d of %d", index+1, count) }
