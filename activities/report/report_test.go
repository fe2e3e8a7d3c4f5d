package report_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/lesionlab/lesionlab/activities/report"
	"github.com/lesionlab/lesionlab/models/results"
)

func render(t testing.TB, f *results.Findings) map[string][]byte {
	t.Helper()
	files, err := report.Render(f)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func pageOf(t *testing.T, f *results.Findings) string {
	t.Helper()
	return string(render(t, f)["report.html"])
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("lacks %q", part)
		}
	}
}

func wantNone(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("holds %q", part)
		}
	}
}

// svgText parses a figure as XML and returns its lines of text in order.
func svgText(t *testing.T, svg []byte) []string {
	t.Helper()
	var lines []string
	for decoder := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return lines
		}
		if err != nil {
			t.Fatal(err)
		}
		if text, ok := token.(xml.CharData); ok {
			lines = append(lines, string(text))
		}
	}
}

// Run with -artifacts to keep the pages and look at them.
func TestEveryShapeGivesAnOfflinePageAndValidFigures(t *testing.T) {
	safePath := regexp.MustCompile(`^figures/[a-z0-9_-]{1,140}\.svg$`)
	link := regexp.MustCompile(`(?:href|src)="([^"]*)"`)
	for name, f := range shapes() {
		t.Run(name, func(t *testing.T) {
			f.Name += " " + name
			files := render(t, f)
			keep(t, files)
			page := embeddedPNG.ReplaceAllString(string(files["report.html"]), "data:")
			wantNone(t, page, "<script", "NaN", "Inf", "%!", "url(", "@import")
			wantAll(t, page, "nothing here is a diagnosis")
			if !utf8.ValidString(page) || strings.ContainsFunc(page, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
				t.Error("the page holds control characters or invalid UTF-8")
			}
			for _, match := range link.FindAllStringSubmatch(page, -1) {
				if to := match[1]; files[to] == nil && !strings.HasPrefix(to, "#") && !strings.HasPrefix(to, "data:") {
					t.Errorf("the page refers to %q", to)
				}
			}
			delete(files, "report.html")
			if shown := strings.Count(page, "<svg "); shown != len(files) || shown == 0 {
				t.Errorf("the page shows %d figures and %d were saved", shown, len(files))
			}
			for path, svg := range files {
				if !safePath.MatchString(path) || len(svgText(t, svg)) == 0 {
					t.Errorf("%q is unsafely named or has no text", path)
				}
			}
		})
	}
}

func keep(t *testing.T, files map[string][]byte) {
	t.Helper()
	folder := t.ArtifactDir()
	if err := os.Mkdir(filepath.Join(folder, "figures"), 0o750); err != nil {
		t.Fatal(err)
	}
	for path, content := range files {
		if err := os.WriteFile(filepath.Join(folder, path), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

var embeddedPNG = regexp.MustCompile(`data:image/png;base64,[^"]*`)

func decodePNG(t *testing.T, uri []byte) *image.Paletted {
	t.Helper()
	_, encoded, _ := bytes.Cut(uri, []byte(","))
	decoded, err := png.Decode(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(encoded)))
	if err != nil {
		t.Fatal(err)
	}
	bitmap, ok := decoded.(*image.Paletted)
	if !ok {
		t.Fatalf("got a %T", decoded)
	}
	return bitmap
}

func TestOutputChangesOnlyWithRevision(t *testing.T) {
	golden := map[int]string{15: "c79abc14139ac81893a97542d488a06926b9fe6e94945f1e06c940c22539c79e"}
	digest := sha256.New()
	all := shapes()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		files := render(t, all[name])
		for _, path := range slices.Sorted(maps.Keys(files)) {
			digest.Write([]byte(path))
			// Pixels stand in for their compressed form, which changes between releases of Go.
			digest.Write(embeddedPNG.ReplaceAllFunc(files[path], func(uri []byte) []byte { return decodePNG(t, uri).Pix }))
		}
	}
	if got := fmt.Sprintf("%x", digest.Sum(nil)); got != golden[report.Revision] {
		t.Errorf("the output changed: raise Revision and record the digest %s under it", got)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	files := render(t, hostile())
	wantAll(t, string(files["report.html"]), "<h1>&lt;script&gt;alert(&#34;x&#34;)&lt;/script&gt;&#39;&amp;amp;]]&gt;%s\ufffd")
	for path, content := range files {
		wantNone(t, string(content), "<script", "\u202e")
		if path != "report.html" {
			wantAll(t, strings.ToLower(strings.Join(svgText(t, content), "")), `<script>alert("x")</script>`)
		}
	}
}

func TestSectionsFollowWhatRan(t *testing.T) {
	all := shapes()
	for name, want := range map[string]string{
		"usual":         "findings curves patterns published tables methods",
		"no-damage":     "findings patterns tables methods",
		"one-replicate": "findings curves tables methods",
	} {
		var got []string
		for _, match := range regexp.MustCompile(`<section id="(\w+)"`).FindAllStringSubmatch(pageOf(t, all[name]), -1) {
			got = append(got, match[1])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s has sections %v, want %s", name, got, want)
		}
	}
}

func TestCurves(t *testing.T) {
	labels := func(d design, path string) string {
		return strings.Join(svgText(t, render(t, d.findings())[path]), "|")
	}
	t.Run("decay runs down from its harmless level", func(t *testing.T) {
		d := single()
		d.damage = []results.Damage{decay}
		wantAll(t, labels(d, "figures/curve-decay-response.svg"),
			"Response rate (%)|0|20|40|60|80|100|1.0|0.9|0.8|0.7|0.6|Decay factor D|no repair|retrain|95% interval|chance")
	})
	t.Run("one replicate has no band", func(t *testing.T) {
		d := single()
		d.replicates = 1
		wantAll(t, labels(d, "figures/curve-prune-response.svg"), "|retrain|chance")
	})
	t.Run("diagnostics are tabulated and not plotted", func(t *testing.T) {
		page := pageOf(t, single().findings())
		wantAll(t, page, "curve-prune-overlap.svg", "<th>Settled (%)</th>")
		wantNone(t, page, "curve-prune-settled")
	})
	t.Run("each of many variants is in one panel", func(t *testing.T) {
		d := manyVariants(3)
		var legends []string
		for path, svg := range render(t, d.findings()) {
			if strings.HasPrefix(path, "figures/curve-prune-response-") {
				legends = append(legends, svgText(t, svg)...)
			}
		}
		for _, variant := range d.variants {
			if n := strings.Count(strings.Join(legends, "|"), "|"+variant+"|"); n != 1 {
				t.Errorf("%s is in %d legends", variant, n)
			}
		}
	})
}

func TestPatterns(t *testing.T) {
	t.Run("large pictures keep their pixels", func(t *testing.T) {
		d := single()
		d.damage, d.pictureSide = []results.Damage{neuronLoss}, 20
		f := d.findings()
		svg := render(t, f)["figures/patterns-neuron-loss-no-repair.svg"]
		healthy, lesioned := f.Exhibits[0].Recalls[0], f.Exhibits[1].Recalls[0]
		uris := embeddedPNG.FindAll(svg, -1)
		for i, want := range []results.Picture{healthy.Stored, healthy.Cue, healthy.Recalled, lesioned.Recalled} {
			if !bytes.Equal(decodePNG(t, uris[i]).Pix, want.Pixels) {
				t.Errorf("picture %d of the first row differs", i)
			}
		}
		wantAll(t, string(svg), "lost neuron", "wrong recall")
	})
	t.Run("what is left out is said", func(t *testing.T) {
		wantAll(t, pageOf(t, manyVariants(20).findings()), "the first 12 of 100 combinations", "10 of the 20 levels are shown")
	})
	t.Run("large pictures leave the page small", func(t *testing.T) {
		d := manyVariants(7)
		d.variants, d.pictureSide = d.variants[:6], 100
		if size := len(pageOf(t, d.findings())); size > 1<<20 {
			t.Errorf("the page has %d bytes", size)
		}
	})
}

func TestPublishedFigures(t *testing.T) {
	wantAll(t, pageOf(t, usual()),
		"Recall rate, healthy (published 88.75%): not reproduced. The closest, model.rule=hebb, is 6.2 points higher, at 95.0%.",
		"Recall rate, prune 0.5 (published 52.98%): reproduced by model.rule=hebb.",
		"✗ 95.0% <small>(91.0 to 99.0)</small>", "✓ 55.0%")
}

func TestTables(t *testing.T) {
	page := pageOf(t, single().findings())
	wantAll(t, page,
		`<th class="name">Repair</th><th>Response rate (%)</th><th>Recall rate (%)</th>`,
		`<td>55.0 <small>(53.2 to 56.8)</small>`,
		`<td class="name">undamaged<td><b>−40.0</b> <small>(−42.1 to −37.9)</small><td>&lt;0.001`,
		`<td>−1.6 <small>(−3.7 to +0.5)</small><td>0.400`)
	wantNone(t, page, "<details")
	wantAll(t, pageOf(t, usual()), `<details class="printed"><summary>model.rule=storkey (16 rows)`)
}

func TestScoresKeepTheirSignificantDigits(t *testing.T) {
	for want, score := range map[string]results.Interval{
		"118900 <small>(115248 to 122502)": interval(118900.333, 115248.254, 122502.224),
		"62.37 <small>(9.957 to 172.1)":    interval(62.372, 9.957, 172.088),
		"3.1×10⁻⁶ <small>(0 to 1.2×10⁻⁵)":  interval(3.14e-6, 0, 1.2e-5),
	} {
		b := newBuilder()
		b.network("main", 0.9, 0, nil)
		b.Summary[1].Interval = score
		wantAll(t, pageOf(t, b.Findings), "<td>"+want)
	}
}

func TestBaselinesShareTheirTableAndTheirCommonMethods(t *testing.T) {
	b := builder{classification()}
	b.Variants[1].Methods = "It was a regression. There were four folds."
	for _, name := range []string{"baseline/stumps", "baseline/stumps,seed=2"} {
		v := b.network(name, 0.8, 0, nil)
		v.Baseline, v.Methods = true, "It had stumps. There were four folds."
	}
	page := pageOf(t, b.Findings)
	wantAll(t, page, `<tr><td class="name">baseline/logistic<td>97.0`, `<tr><td class="name">baseline/stumps<td>80.0`,
		"<b>baseline/logistic.</b> It was a regression.</p>\n<p><b>baseline/stumps.</b> It had stumps.</p>\n<p><b>Every baseline.</b> There were four folds.</p>")
	wantNone(t, page, `<th class="name">Repair`)
}

func TestMethodsSayEachThingOnce(t *testing.T) {
	f := manyVariants(1).findings()
	page := pageOf(t, f)
	_, methods, _ := strings.Cut(page, `<section id="methods">`)
	for _, sentence := range []string{
		"The network had 36 neurons.", "<span>model.rule=hebb:</span> It learnt by the hebb rule.",
		"<span>model.rule=storkey:</span> It learnt by the storkey rule.", "Neurons were updated one at a time.",
		"Levels were nested.", "Surviving synapses were retrained.", "Chance is 10.0%.",
		"100 replicates, from random seed 7.", f.Statistics, f.Digest,
	} {
		if n := strings.Count(page, sentence); n != 1 {
			t.Errorf("%q appears %d times", sentence, n)
		}
		_, rest, inOrder := strings.Cut(methods, sentence)
		if !inOrder {
			t.Fatalf("%q is out of order", sentence)
		}
		methods = rest
	}
}

func TestUnusableFindingsAreRefused(t *testing.T) {
	flat, unknown := usual(), usual()
	flat.Exhibits[0].Recalls[0].Cue.Width = 0
	unknown.Exhibits[0].Recalls[0].Cue.Pixels[0] = 9
	misplaced := attributed(2)
	misplaced.Attributions[0].Contributions[0].Row = -1
	for want, f := range map[string]*results.Findings{"no variant": {}, "row -1": misplaced, "width 0": flat, "unknown state 9": unknown} {
		if _, err := report.Render(f); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %q", err, want)
		}
	}
}

func BenchmarkRender(b *testing.B) {
	large := single()
	large.repairs, large.pictureSide = nil, 32
	for name, f := range map[string]*results.Findings{
		"usual": usual(), "1000-neurons": large.findings(), "10000-neurons": shapes()["three-damages"],
		"50-variants": manyVariants(7).findings(), "50-variants-100-levels": manyVariants(100).findings(),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(float64(len(render(b, f)["report.html"])), "page-bytes")
			}
		})
	}
}
