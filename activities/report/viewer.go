package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"slices"

	"github.com/lesionlab/lesionlab/activities/report/internal/figure"
	"github.com/lesionlab/lesionlab/activities/report/internal/markup"
	"github.com/lesionlab/lesionlab/models/results"
)

//go:embed brain.js
var viewerScript string

// scriptPolicy allows the viewer's script and no other, and only on a page that has the viewer.
func (s *study) scriptPolicy() markup.Raw {
	if !slices.ContainsFunc(s.Scenes, func(scene results.Illustration) bool { return scene.Brain != nil }) {
		return ""
	}
	digest := sha256.Sum256([]byte(viewerScript))
	return markup.Raw("; script-src 'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) + "'")
}

// writeViewer writes the rotatable view, which stays hidden unless its script runs.
func (p *page) writeViewer(views []view) {
	if len(views) == 0 {
		return
	}
	p.Printf(`<div id="brain-view" class="viewer" hidden><div class="controls"><label>Condition <select id="brain-condition">`)
	for _, v := range views {
		p.Printf("<option>%s</option>", v.Label)
	}
	p.Printf(`</select></label>
<label>Layer <select id="brain-layer"><option value="rates">Mean firing rate</option><option value="frames">Activity over time</option>
<option value="links">Connections</option><option value="states">Recurring states</option><option value="lesion">Lesion</option></select></label>
<button id="brain-reset" type="button">Reset view</button>
<span id="brain-player"><button id="brain-play" type="button">Play</button>
<input id="brain-step" type="range" min="0" value="0" aria-label="Time or state"></span></div>
<canvas id="brain-canvas" tabindex="0" role="img" aria-label="The neurons in space. Arrow keys rotate them."></canvas>
<div class="controls"><span id="brain-scale"><i style="background:%s"></i> 0 <span>`, figure.ZeroColour)
	for _, colour := range figure.Ramp {
		p.Printf(`<i style="background:%s"></i>`, colour)
	}
	p.Printf(`</span> <span id="brain-top"></span></span>
<span id="brain-links"><b style="color:%[1]s">━</b> <span id="brain-positive"></span> <b style="color:%[2]s">━</b> <span id="brain-negative"></span></span>
<span id="brain-lost"><b style="color:%[1]s">×</b> lost neuron</span>
<label id="brain-sites"><input id="brain-inputs" type="checkbox" checked> <b style="color:%[3]s">□</b> inputs</label></div>
<p id="brain-status"></p><p class="note"><span id="brain-note"></span> Drag, or use the arrow keys, to rotate.
The conditions of a variant share their colour scales.</p></div>
`, figure.PositiveColour, figure.NegativeColour, figure.SiteColour)
	// Marshal escapes every angle bracket, so no text can close the element. check has seen that it cannot fail.
	data, _ := json.Marshal(map[string]any{"views": views, "palette": map[string]any{
		"zero": figure.ZeroColour, "ramp": figure.Ramp, "positive": figure.PositiveColour, "negative": figure.NegativeColour,
		"site": figure.SiteColour, "ink": figure.Ink,
	}})
	p.Printf("<script id=\"brain-data\" type=\"application/json\">%s</script>\n<script>%s</script>\n",
		markup.Raw(markup.Printable(string(data))), markup.Raw(viewerScript))
}
