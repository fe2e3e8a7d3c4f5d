package cohorts

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/models/recording"
)

const maxSidecarBytes = 64 << 20

// timing is what a JSON sidecar states. Its other keys, which may identify a person, are not kept.
type timing struct {
	rate, repetitionTime float64
	problems             []recording.Problem
}

func readTiming(path files.Path) (t timing) {
	var keys struct{ SamplingFrequency, RepetitionTime json.RawMessage }
	content, err := path.ReadAll(maxSidecarBytes)
	if err == nil {
		content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	}
	if err == nil {
		err = json.Unmarshal(content, &keys)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(content[:min(syntax.Offset, int64(len(content)))], []byte("\n"))
		t.problems = append(t.problems, fatal(fmt.Sprintf("%s:%d", path, line), "this is not valid JSON: %v", err))
	} else if _, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		t.problems = append(t.problems, fatal(path, "a sidecar must hold keys and values between { and }"))
	} else if err != nil {
		t.problems = append(t.problems, fatal(path, "%v", err))
	}
	number := func(key string, written json.RawMessage) float64 {
		text := strings.Trim(string(written), `"`)
		if text == "" || text == "n/a" || text == "null" {
			return 0
		}
		value, err := strconv.ParseFloat(text, 64)
		if err != nil || !isTiming(value) {
			t.problems = append(t.problems, fatal(path, "%s is %.40q, but %s", key, text, timingRule))
			return 0
		}
		return value
	}
	t.rate = number("SamplingFrequency", keys.SamplingFrequency)
	t.repetitionTime = number("RepetitionTime", keys.RepetitionTime)
	return t
}

const timingRule = "must be a number above 0 and at most a million"

func isTiming(value float64) bool { return value > 0 && value <= recording.MaxRate }

type channelList struct {
	bad, notEEG []string
	problems    []recording.Problem
}

func readChannels(path files.Path) (list channelList) {
	table, problems := readWithColumn(path, "name")
	if problems != nil {
		return channelList{problems: problems}
	}
	name, kind, status := table.Find("name"), table.Find("type"), table.Find("status")
	for _, row := range table.Rows {
		if row.Fault != "" {
			return channelList{problems: []recording.Problem{fatal(row.Place, "%s", row.Fault)}}
		}
		switch strings.ToLower(row.Text(status)) {
		case "bad":
			list.bad = append(list.bad, strings.Clone(row.Cell(name)))
		case "good", "":
		default:
			return channelList{problems: []recording.Problem{fatal(row.Place, "status is %.40q, but must be good, bad or n/a", row.Cell(status))}}
		}
		if row.Text(kind) != "" && !strings.EqualFold(row.Text(kind), "EEG") {
			list.notEEG = append(list.notEEG, strings.Clone(row.Cell(name)))
		}
	}
	return list
}
