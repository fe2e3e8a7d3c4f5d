package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/activities/report"
	"github.com/lesionlab/lesionlab/models/results"
)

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

func TestViewDrawsAndTurnsInABrowser(t *testing.T) {
	l := emptyLab(t)
	files, err := report.Render(twoNeurons())
	l.must(err)
	l.write("report.html", string(files["report.html"]))
	b := l.browse(filepath.Join(l.dir, "report.html"))
	b.evaluate(`var part = name => document.getElementById("brain-" + name); part("canvas").scrollIntoView()`)

	seen := map[any]string{b.evaluate(`part("canvas").cloneNode().toDataURL()`): "an empty canvas"}
	wantNewPicture := func(after string) {
		t.Helper()
		picture := b.evaluate(`part("canvas").toDataURL()`)
		if earlier, repeated := seen[picture]; repeated {
			t.Errorf("%s looks like %s", after, earlier)
		}
		seen[picture] = after
	}
	set := func(control, property, event string) {
		t.Helper()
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
			t.Errorf("%s is %q", text, got)
		}
	}
	if got := b.evaluate(`[window.ran, document.scripts.length].join()`); got != ",2" {
		t.Errorf("a name became a script: %v", got)
	}
}
