package report

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/lesionlab/lesionlab/models/results"
)

const (
	missing       = "–"
	minus         = "−"
	notReached    = "not reached"
	undamagedText = "healthy"
)

func known(value *float64) bool {
	return value != nil && !math.IsNaN(*value) && !math.IsInf(*value, 0)
}

func bounded(i results.Interval) bool { return known(i.Low) && known(i.High) }

// unit is how a metric's values are shown: rates as percentages, their differences as points.
type unit struct {
	factor                   float64
	decimals, changeDecimals int
	suffix, changeSuffix     string
	// tick is what a time counts. It is empty for other metrics.
	tick string
}

func unitOf(m results.Metric) unit {
	switch {
	case m.Time:
		tick := "epoch"
		if m.Name == results.Tau {
			tick = "step"
		}
		return unit{factor: 1, changeDecimals: 1, changeSuffix: " " + tick + "s", tick: tick}
	case m.Rate:
		return percent
	}
	return plain
}

var plain = unit{factor: 1, decimals: 3, changeDecimals: 3}

var percent = unit{factor: 100, decimals: 1, changeDecimals: 1, suffix: "%", changeSuffix: " points"}

func (u unit) isTime() bool { return u.tick != "" }

// title heads an axis or a column of scores.
func (u unit) title(label string) string {
	if u.isTime() {
		return u.timeTitle(label, "median")
	}
	return withNote(label, u.suffix)
}

// changeTitle heads a column of differences.
func (u unit) changeTitle(label string) string {
	if u.isTime() {
		return u.timeTitle(label, "mean")
	}
	return withNote(label, strings.TrimSpace(u.changeSuffix))
}

// timeTitle adds the unit, unless the label names it, as "Epochs to criterion" does.
func (u unit) timeTitle(label, statistic string) string {
	if strings.Contains(strings.ToLower(label), u.tick) {
		return label + ", " + statistic
	}
	return withNote(label+", "+statistic, u.tick+"s")
}

func (u unit) number(value float64) string { return rounded(value*u.factor, u.decimals) }

func (u unit) score(value *float64) string {
	switch {
	case u.isTime() && known(value):
		return counted(int(math.Round(*value)), u.tick)
	case u.isTime():
		return notReached
	case !known(value):
		return missing
	}
	return u.number(*value) + u.suffix
}

// bounds words the interval of a score. That of a median may have no upper end.
func (u unit) bounds(i results.Interval) string {
	if u.isTime() && known(i.Low) && !known(i.High) {
		return u.number(*i.Low) + " or more"
	}
	return bounds(i, u.number)
}

// estimate is a score with its interval.
func (u unit) estimate(i results.Interval) string { return withNote(u.score(i.Estimate), u.bounds(i)) }

// size formats the magnitude of a difference, with up to three more decimals where it would
// otherwise read as zero.
func (u unit) size(difference float64) string {
	size := math.Abs(difference * u.factor)
	for decimals := u.changeDecimals; decimals <= u.changeDecimals+3; decimals++ {
		if size*math.Pow10(decimals) > 0.5 {
			return rounded(size, decimals)
		}
	}
	return decimal(0, u.changeDecimals)
}

func (u unit) signed(difference float64) string {
	size := u.size(difference)
	switch {
	case isZero(size):
		return size
	case difference < 0:
		return minus + size
	}
	return "+" + size
}

func decimal(value float64, decimals int) string {
	digits := strconv.FormatFloat(math.Abs(value), 'f', decimals, 64)
	if value < 0 && !isZero(digits) {
		return minus + digits
	}
	return digits
}

// rounded is decimal, without the decimals that would follow a fourth significant digit.
func rounded(value float64, decimals int) string {
	for decimals > 0 && math.Abs(value) >= math.Pow10(4-decimals) {
		decimals--
	}
	return decimal(value, decimals)
}

// scientific is "3.1×10⁻⁶", with so many decimals, or "0".
func scientific(value float64, decimals int) string {
	if value == 0 {
		return "0"
	}
	mantissa, power, _ := strings.Cut(strconv.FormatFloat(value, 'e', decimals, 64), "e")
	exponent, _ := strconv.Atoi(power)
	return strings.Replace(mantissa, "-", minus, 1) + "×10" + strings.Map(func(r rune) rune {
		if r == '-' {
			return '⁻'
		}
		return []rune("⁰¹²³⁴⁵⁶⁷⁸⁹")[r-'0']
	}, strconv.Itoa(exponent))
}

func isZero(digits string) bool { return strings.Trim(digits, "0.") == "" }

// significant formats a value with at most so many significant digits, and no exponent.
func significant(value float64, digits int) string {
	kept, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'e', digits-1, 64), 64)
	return strings.Replace(strconv.FormatFloat(kept, 'f', -1, 64), "-", minus, 1)
}

// levelText shows a level as its author wrote it, without the noise of a computed range.
func levelText(level float64) string { return significant(level, 10) }

// bounds is empty when the interval has none.
func bounds(i results.Interval, format func(float64) string) string {
	if !bounded(i) {
		return ""
	}
	return format(*i.Low) + " to " + format(*i.High)
}

// span is "low to high", or one of them when they read the same.
func span(low, high string) string {
	if low == high {
		return low
	}
	return low + " to " + high
}

func pValue(p *float64) string {
	switch {
	case !known(p):
		return missing
	case *p < 0.001:
		return "<0.001"
	}
	return decimal(*p, 3)
}

func withNote(text, note string) string {
	if note == "" {
		return text
	}
	return text + " (" + note + ")"
}

// onLogScale is "Step (log scale)", or "Step (ms, log scale)" where the label has a unit.
func onLogScale(label string) string {
	if opening, hasUnit := strings.CutSuffix(label, ")"); hasUnit {
		return opening + ", " + logScale + ")"
	}
	return withNote(label, logScale)
}

func capitalised(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}

// counted is "1 level" or "2 levels".
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// listed is "a, b and c".
func listed(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// brief keeps a user's name from swamping the sentence it is in.
func brief(name string) string {
	const kept = 45
	runes := []rune(name)
	if len(runes) <= 2*kept {
		return name
	}
	return string(runes[:kept]) + "…" + string(runes[len(runes)-kept:])
}

// damageText is "prune 0.5", or "healthy".
func damageText(damage string, level float64) string {
	if damage == results.None {
		return undamagedText
	}
	return brief(damage) + " " + levelText(level)
}

func repairText(repair string) string {
	if repair == results.None {
		return "no repair"
	}
	return repair
}
