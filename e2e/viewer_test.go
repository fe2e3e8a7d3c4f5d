package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/activities/report"
	"github.com/lesionlab/lesionlab/models/results"
)

const phoneWidth = 390

const scriptName = `</script><script>window.ran = true</script>`

// twoNeurons has every layer of the view, and markup wherever a user's text can stand.
func twoNeurons() *results.Findings {
	first, second := results.Field{Peak: 1, Levels: []byte{255, 0}}, results.Field{Peak: 1, Levels: []byte{0, 255}}
	positions := [][3]float32{{0, 0, 0}, {1, 2, 3}}
	healthy := results.Brain{
		Space: scriptName, Positions: positions, Sites: []results.InputSite{{Name: scriptName}},
		Rates: results.Field{Peak: 1, Levels: []byte{128, 128}}, Frames: []results.Field{first, second}, FrameLength: 1,
		States: []results.State{{Share: 1, Rates: results.Field{Peak: 1, Levels: []byte{255, 255}}}},
		Links:  []results.Link{{To: positions[1], Value: 1}},
	}
	damaged := healthy
	damaged.Lost = []int{1}
	return &results.Findings{Name: scriptName, Variants: []results.Variant{{Name: "main"}}, Scenes: []results.Illustration{
		{Condition: results.Condition{Variant: "main", Damage: results.None}, Scene: results.Scene{Brain: &healthy}},
		{Condition: results.Condition{Variant: "main", Damage: scriptName, Level: 1}, Scene: results.Scene{Brain: &damaged}},
	}}
}

// marked is a user's text that would run if it became markup. It is short, so that no figure clips it.
func marked(role string) string { return "<script>" + role + "()</script>" }

// writeMarkedStudies writes a study of decline with its observations, and one of a cohort.
func (l lab) writeMarkedStudies() {
	heading := fmt.Sprintf("name: %q\ndescription: %q\n", marked("name"), marked("about")+strings.Repeat("unbroken", 12))
	l.write("decline.yaml", heading+fmt.Sprintf(`
replicates: 100
model: {kind: feedforward, hidden: [6], rate: 0.5, epochs: 2000}
task: {kind: parity, bits: 2}
damage: [{kind: scramble, name: %q, levels: [0.1], until_error: 0.5}]
`, marked("entry")))
	l.write("visits.csv", fmt.Sprintf("subject,step,error\n%[1]s,0,0.01\n%[1]s,50,0.1\n%[1]s,100,0.25\n", marked("who")))

	manifest := "path,subject,group\n"
	for i := range 6 {
		l.writeEDF(fmt.Sprintf("p%d.edf", i), restOf(i))
		manifest += fmt.Sprintf("p%d.edf,%s%[1]d,%[3]s\n", i, marked("who"), []string{marked("class"), "slowed"}[i%2])
	}
	l.write("cohort.csv", manifest)
	l.write("cohort.yaml", heading+fmt.Sprintf(`
replicates: 1
model: {kind: reservoir, cube: {kind: brain, spacing_mm: 25}}
task: {kind: classify, data: {cohort: cohort.csv, label: group}, split: {folds: 3, permutations: 0}}
damage: [{kind: prune, name: %q, levels: [0.5]}]
`, marked("entry")))
}

func TestPagesInABrowser(t *testing.T) {
	t.Parallel()
	l := emptyLab(t)
	b := l.newBrowser()
	b.turnTheView()

	l.writeMarkedStudies()
	l.run("decline.yaml", "--out", "decline")
	l.run("cohort.yaml", "--out", "cohort")
	l.start("calibrate", "decline", "visits.csv", "--out", "calibration").succeeds()
	l.start("encode", "cohort.yaml", "--no-export", "--out", "spikes").succeeds()
	l.start("predict", "cohort", "--data", "cohort.csv", "--out", "scores").succeeds()

	b.call("Emulation.setDeviceMetricsOverride", object{"width": phoneWidth, "height": 800, "deviceScaleFactor": 1, "mobile": false})
	for _, page := range []struct {
		path, inPage, inFigures string
		hasView                 bool
	}{
		{"decline/report.html", "name about entry", "entry", false},
		{"cohort/report.html", "name about entry class", "entry class", true},
		{"calibration/calibration.html", "name entry who", "who", false},
		{"spikes/report.html", "name class who", "", false},
		{"scores/report.html", "name who", "", false},
	} {
		b.open(page.path)
		b.evaluate(`document.querySelectorAll("details").forEach(fold => fold.open = true)`)
		if width := b.evaluate(`document.documentElement.scrollWidth`).(float64); width > phoneWidth {
			t.Errorf("%s is %g pixels wide in a window of %d", page.path, width, phoneWidth)
		}
		if shown := b.evaluate(`document.getElementById("brain-view")?.hidden === false`); shown != page.hasView {
			t.Errorf("%s: the view is shown: %v", page.path, shown)
		}
		if got := b.evaluate(`document.querySelectorAll("script:not(#brain-data, #brain-data + script)").length`); got != 0.0 {
			t.Errorf("%s has %v scripts besides the view's", page.path, got)
		}
		b.wantMarks(page.path, fmt.Sprint(b.evaluate(`document.body.innerText`)), page.inPage)
		b.wantMarks("the figures of "+page.path, b.textOfFigures(filepath.Dir(page.path)), page.inFigures)
	}
}

func (b *browser) wantMarks(place, text, roles string) {
	b.Helper()
	for role := range strings.FieldsSeq(roles) {
		if !strings.Contains(text, marked(role)) {
			b.Errorf("%s is not text in %s", marked(role), place)
		}
	}
}

// textOfFigures parses a folder's SVG files, which no policy guards, and wants no script or error in them.
func (b *browser) textOfFigures(folder string) (text string) {
	b.Helper()
	for name, content := range b.files(folder) {
		if filepath.Ext(name) != ".svg" {
			continue
		}
		quoted, err := json.Marshal(content)
		b.must(err)
		b.evaluate(fmt.Sprintf(`var drawing = new DOMParser().parseFromString(%s, "image/svg+xml")`, quoted))
		if stray := b.evaluate(`drawing.querySelector("script, parsererror")?.outerHTML`); stray != nil {
			b.Errorf("%s of %s holds %v", name, folder, stray)
		}
		text += fmt.Sprint(b.evaluate(`drawing.documentElement.textContent`))
	}
	return text
}

// turnTheView wants a new picture from each control of the view.
func (b *browser) turnTheView() {
	files, err := report.Render(twoNeurons())
	b.must(err)
	b.write("report.html", string(files["report.html"]))
	b.open("report.html")
	b.evaluate(`var part = name => document.getElementById("brain-" + name); part("canvas").scrollIntoView()`)

	seen := map[any]string{b.evaluate(`part("canvas").cloneNode().toDataURL()`): "an empty canvas"}
	wantNewPicture := func(after string) {
		b.Helper()
		picture := b.evaluate(`part("canvas").toDataURL()`)
		if earlier, repeated := seen[picture]; repeated {
			b.Errorf("%s looks like %s", after, earlier)
		}
		seen[picture] = after
	}
	set := func(control, property, event string) {
		b.Helper()
		b.evaluate(fmt.Sprintf(`part(%q).%s; part(%[1]q).dispatchEvent(new Event(%[3]q))`, control, property, event))
		wantNewPicture(control + "." + property)
	}
	wantNewPicture("loading")
	set("layer", `value = "frames"`, "change")
	set("step", `value = 1`, "input")
	for _, layer := range []string{"links", "states", "lesion"} {
		set("layer", fmt.Sprintf("value = %q", layer), "change")
	}
	set("condition", "selectedIndex = 1", "change")

	b.evaluate(`part("canvas").focus()`)
	b.call("Input.dispatchKeyEvent", object{"type": "keyDown", "key": "ArrowLeft"})
	wantNewPicture("an arrow key")
	for i, event := range []string{"mousePressed", "mouseMoved", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", object{"type": event, "button": "left", "x": 300 + 40*i, "y": 200})
	}
	wantNewPicture("dragging")
	for i, event := range []string{"touchStart", "touchMove", "touchMove"} {
		b.call("Input.dispatchTouchEvent", object{"type": event, "touchPoints": []object{{"x": 300, "y": 100 + 40*i}}})
	}
	b.call("Input.dispatchTouchEvent", object{"type": "touchEnd", "touchPoints": []object{}})
	wantNewPicture("a touch")

	for _, text := range []string{`part("note").textContent`, `part("condition").value`, `document.title`} {
		if got := fmt.Sprint(b.evaluate(text)); !strings.Contains(got, scriptName) {
			b.Errorf("%s is %q", text, got)
		}
	}
	if got := b.evaluate(`[window.ran, document.scripts.length].join()`); got != ",2" {
		b.Errorf("a name became a script: %v", got)
	}
}
