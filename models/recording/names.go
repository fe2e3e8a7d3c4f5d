package recording

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// The errors of Header.Find.
var (
	ErrNoChannel = errors.New("there is no channel")
	ErrAmbiguous = errors.New("more than one channel matches")
)

// scalpSites maps the 10-05 names in lower case to their standard spelling.
var scalpSites = sync.OnceValue(func() map[string]string {
	sites := map[string]string{}
	add := func(rows string, first, last int) {
		for row := range strings.FieldsSeq(rows) {
			var names []string
			if first == 1 {
				names = append(names, row+"z")
			}
			for number := first; number <= last; number++ {
				names = append(names, row+strconv.Itoa(number), row+strconv.Itoa(number)+"h")
			}
			for _, name := range names {
				sites[strings.ToLower(name)] = name
			}
		}
	}
	add("N NFp Fp O OI I", 1, 2)
	add("AFp AF AFF F P PPO PO POO", 1, 10)
	add("FFC FC FCC C CCP CP CPP", 1, 6)
	add("FFT FT FTT T TTP TP TPP", 7, 10) // where those rows cross the temporal lobe
	return sites
})

var (
	otherSites = map[string]string{"t3": "T7", "t4": "T8", "t5": "P7", "t6": "P8", "a1": "A1", "a2": "A2", "m1": "M1", "m2": "M2"}
	typePrefix = regexp.MustCompile(`^(eeg|raw)[ _:.-]*`)
	// commonReference matches what a whole montage is measured against: an average, ears or mastoids.
	commonReference = regexp.MustCompile(`^\(?(ref\d?|rf|le|re|ar|av|avg|ave|avr|car|lm|[am][12]([+/]?[am]?[12])?)\)?$`)
)

// Canonical returns the name by which a channel is matched across sites: the 10-05 spelling of its
// electrode, without a common reference. A bipolar pair stays a pair, such as "T7-P7" for
// "EEG T3-T5". Any other name is only trimmed.
func Canonical(name string) string {
	name = strings.TrimSpace(name)
	label := typePrefix.ReplaceAllString(strings.ToLower(name), "")
	first, second := label, ""
	if at := strings.IndexAny(label, "-–:_/"); at >= 0 {
		first, second = label[:at], strings.Trim(label[at:], "-–:_/. ")
	}
	site, reference := electrode(first), electrode(second)
	switch {
	case site == "":
		return name
	case second == "", commonReference.MatchString(second) && (IsScalp(site) || reference == ""):
		return site
	case reference != "":
		return site + "-" + reference
	}
	return name
}

func electrode(label string) string {
	label = strings.Trim(label, ". ")
	if site, found := otherSites[label]; found {
		return site
	}
	return scalpSites()[label]
}

// IsScalp reports whether a canonical name is a site of the 10-05 system. Ears and mastoids are not.
func IsScalp(canonical string) bool {
	return canonical != "" && scalpSites()[strings.ToLower(canonical)] == canonical
}

// Find returns the channel with exactly that name or, failing that, with the same canonical name
// in any letter case. Its errors wrap ErrNoChannel or ErrAmbiguous.
func (h *Header) Find(name string) (channel int, err error) {
	matches := slices.DeleteFunc(h.All(), func(i int) bool { return h.Channels[i].Name != name })
	if len(matches) == 0 {
		wanted := Canonical(name)
		matches = slices.DeleteFunc(h.All(), func(i int) bool { return !strings.EqualFold(Canonical(h.Channels[i].Name), wanted) })
	}
	switch len(matches) {
	case 0:
		return -1, fmt.Errorf("%w %q", ErrNoChannel, name)
	case 1:
		return matches[0], nil
	}
	first, second := matches[0], matches[1]
	return -1, fmt.Errorf("%w %q: number %d, %q, and number %d, %q", ErrAmbiguous, name,
		first+1, h.Channels[first].Name, second+1, h.Channels[second].Name)
}
