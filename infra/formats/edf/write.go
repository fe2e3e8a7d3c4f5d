package edf

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/lesionlab/lesionlab/models/recording"
)

// Write saves a recording as EDF+C, or as EDF+D if it has several stretches, with placeholders for
// the patient and date. Each channel is rounded to 16 bits over its own range. Nothing is padded,
// so the stretches must divide into records whose duration EDF can state, as whole seconds do.
// Stretches that lie end to end read back as one.
func Write(w io.Writer, r *recording.Memory) error {
	plan, err := planRecords(r)
	if err != nil {
		return err
	}
	lists, listBytes := annotationLists(r.Head.Annotations, plan.onsets)
	scales := make([]scale, len(r.Samples))
	for i, samples := range r.Samples {
		if scales[i], err = scaleOf(samples, r.Head.Channels[i].Kind); err != nil {
			return fmt.Errorf("channel %q: %w", r.Head.Channels[i].Name, err)
		}
	}
	header, err := composeHeader(&r.Head, plan, scales, listBytes)
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(w, blockBytes)
	record, padding := []byte(header), make([]byte, listBytes)
	for index, list := range lists {
		for i, count := range plan.samples {
			low, steps := scales[i].low, math.MaxUint16/(scales[i].high-scales[i].low)
			for _, sample := range r.Samples[i][index*count:][:count] {
				step := int(float64((float64(sample)-low)*steps) + 0.5)
				record = binary.LittleEndian.AppendUint16(record, uint16(step+math.MinInt16))
			}
		}
		record = append(append(record, list...), padding[len(list):]...)
		if _, err := out.Write(record); err != nil {
			return err
		}
		record = record[:0]
	}
	return out.Flush()
}

// annotationLists returns each record's annotation signal, and the even size that holds any of
// them. Annotations are spread evenly, which keeps that size small.
func annotationLists(annotations []recording.Annotation, onsets []float64) (lists []string, size int) {
	withoutMarks := strings.NewReplacer(durationMark, " ", textEnd, " ", listEnd, " ")
	each := (len(annotations) + len(onsets) - 1) / len(onsets)
	for _, onset := range onsets {
		var list strings.Builder
		list.WriteString(formatOnset(onset) + textEnd + textEnd + listEnd)
		count := min(each, len(annotations))
		for _, annotation := range annotations[:count] {
			if list.WriteString(formatOnset(annotation.Onset)); annotation.Duration > 0 {
				list.WriteString(durationMark + formatOnset(annotation.Duration)[1:])
			}
			list.WriteString(textEnd + withoutMarks.Replace(annotation.Text) + textEnd + listEnd)
		}
		annotations, lists, size = annotations[count:], append(lists, list.String()), max(size, list.Len())
	}
	return lists, size + size%2
}

// formatOnset rounds to 100 ns, the finest that other readers keep.
func formatOnset(seconds float64) string { return trimZeros(fmt.Sprintf("%+.7f", seconds)) }

func trimZeros(decimal string) string {
	return strings.TrimSuffix(strings.TrimRight(decimal, "0"), ".")
}

func composeHeader(head *recording.Header, plan recordPlan, scales []scale, listBytes int) (header headerText, err error) {
	signals := len(scales) + 1
	header = bytes.Repeat([]byte(" "), headerUnit*(1+signals))
	put := func(f field, text string) {
		if len(text) > f.width || strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
			err = fmt.Errorf("the %s, %q, does not fit EDF's %d ASCII characters", f.name, text, f.width)
		}
		copy(header[f.start:][:f.width], text)
	}
	putSignal := func(index int, label, unit string, s scale, samples int) {
		put(labelField.of(index, signals), label)
		put(unitField.of(index, signals), unit)
		put(physicalMinField.of(index, signals), formatNumber(s.low))
		put(physicalMaxField.of(index, signals), formatNumber(s.high))
		put(digitalMinField.of(index, signals), strconv.Itoa(math.MinInt16))
		put(digitalMaxField.of(index, signals), strconv.Itoa(math.MaxInt16))
		put(samplesField.of(index, signals), strconv.Itoa(samples))
	}
	copy(header, fmt.Sprintf("%-8s%-80s%-80s%s%s", "0", "X X X X", "Startdate X X X X", "01.01.85", "00.00.00"))
	put(headerBytesField, strconv.Itoa(len(header)))
	if put(variantField, "EDF+C"); len(head.Stretches) > 1 {
		put(variantField, "EDF+D")
	}
	put(recordsField, strconv.Itoa(len(plan.onsets)))
	put(secondsField, formatNumber(plan.seconds))
	put(signalsField, strconv.Itoa(signals))
	toASCII := strings.NewReplacer("µ", "u", "μ", "u", "°", "deg")
	for i, channel := range head.Channels {
		unit := toASCII.Replace(channel.FileUnit)
		if channel.Kind == recording.Voltage {
			unit = "uV"
		} else if _, isVoltage := recording.Microvolts(unit); isVoltage {
			unit = "" // or it would read back as a voltage
		}
		putSignal(i, channel.Name, unit, scales[i], plan.samples[i])
	}
	putSignal(signals-1, "EDF Annotations", "", scale{-1, 1}, listBytes/2)
	return header, err
}
