package starter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/infra/formats/delimited"
	"github.com/lesionlab/lesionlab/infra/formats/recordings"
	"github.com/lesionlab/lesionlab/models/recording"
)

// mostListed is as many stretches or kinds of annotation as are worth printing.
const mostListed = 20

func (a *app) inspectCommand() *cobra.Command {
	var options delimited.Options
	command := &cobra.Command{
		Use: "inspect FILE", Short: "Show what a recording holds, and anything wrong with it", Args: oneArgument,
		Example: "  lesionlab inspect sub-01_task-rest_eeg.edf\n  lesionlab inspect session.csv --rate 128",
		RunE: func(command *cobra.Command, arguments []string) error {
			found, err := inspect(command.Context(), arguments[0], options)
			if err != nil {
				return badInput{fmt.Errorf("%s: %w", arguments[0], err)}
			}
			if a.json {
				return printJSON(found)
			}
			var text strings.Builder
			found.write(&text)
			_, err = os.Stdout.WriteString(text.String())
			return err
		},
	}
	command.Flags().BoolVar(&a.json, "json", false, "print the result as JSON")
	command.Flags().Float64Var(&options.Rate, "rate", 0, "the sampling rate of a text recording in `HZ` (default: from the file)")
	command.Flags().StringVar(&options.Decimal, "decimal", "", "the decimal `MARK` of a text recording, point or comma (default: from its numbers)")
	return command
}

type inspection interface{ write(*strings.Builder) }

func inspect(ctx context.Context, name string, options delimited.Options) (inspection, error) {
	path, err := files.Resolve(ctx, files.Local("."), name)
	if err != nil {
		return nil, err
	}
	if options.Rate != 0 && !recordings.IsText(path) {
		return nil, errors.New("--rate is only for text recordings, since other files state their own")
	}
	if recordings.IsImage(path) {
		reader, err := recordings.OpenImage(path)
		if err != nil {
			return nil, err
		}
		defer reader.Close()
		return inspectImage(name, reader)
	}
	reader, err := recordings.Open(path, options)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	return inspectSignals(name, reader)
}

func (s *signalInspection) write(text *strings.Builder) {
	fmt.Fprintf(text, "%s: %s, %s", cell(s.File), s.Format, counted(len(s.Channels), "channel"))
	seconds := 0.0
	for _, stretch := range s.Stretches {
		seconds += stretch.Seconds
	}
	if seconds > 0 {
		fmt.Fprintf(text, ", %.7g s", seconds)
	}
	if s.EpochStart != nil {
		fmt.Fprintf(text, " in %s from %.7g s around their events", counted(s.Epochs, "epoch"), *s.EpochStart)
	}
	text.WriteString("\n")
	var lines [][]string
	for _, c := range s.Channels {
		rate, unit := "?", "µV"
		if c.Rate != nil {
			rate = fmt.Sprintf("%.7g", *c.Rate)
		}
		if c.Kind != recording.Voltage {
			unit = *cmp.Or(c.FileUnit, new("-"))
		}
		lines = append(lines, []string{
			c.Name, c.Matched, string(c.Kind), rate, strconv.FormatInt(c.Samples, 10), fmt.Sprintf("%.6g", c.Min), fmt.Sprintf("%.6g", c.Max), unit,
		})
	}
	writeList(text, []string{"channel", "matched as", "kind", "Hz", "samples", "least", "greatest", "unit"}, lines, len(lines))
	if lines = nil; len(s.Stretches) > 1 && s.EpochStart == nil {
		for i, stretch := range s.Stretches {
			lines = append(lines, []string{strconv.Itoa(i + 1), fmt.Sprintf("%.3f", stretch.Onset), fmt.Sprintf("%.3f", stretch.Onset+stretch.Seconds)})
		}
		writeList(text, []string{"stretch", "from (s)", "to (s)"}, lines, mostListed)
	}
	writeList(text, []string{"annotation", "count"}, s.annotationCounts(), mostListed)
	writeFileProblems(text, s.Problems)
}

// annotationCounts puts the commonest first.
func (s *signalInspection) annotationCounts() (lines [][]string) {
	counts := map[string]int{}
	for _, event := range s.Annotations {
		counts[event.Text]++
	}
	for _, name := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }) {
		lines = append(lines, []string{fmt.Sprintf("%.80s", name), strconv.Itoa(counts[name])})
	}
	return lines
}

func (i *imageInspection) write(text *strings.Builder) {
	fmt.Fprintf(text, "%s: %s, %s\n\n", cell(i.File), i.Format, strings.ReplaceAll(strings.Trim(fmt.Sprint(i.Shape), "[]"), " ", " × "))
	lines := [][]string{{"values", fmt.Sprintf("%.6g to %.6g", i.Min, i.Max)}, {"space", *cmp.Or(i.Space, new("not stated"))}}
	if i.RepetitionTime != nil {
		lines = append(lines, []string{"repetition time", fmt.Sprintf("%.6g s", *i.RepetitionTime)})
	}
	for axis, name := range []string{"x", "y", "z"} {
		row := i.Affine[axis]
		lines = append(lines, []string{name + " (mm)", fmt.Sprintf("%.3f i %+.3f j %+.3f k %+.3f", row[0], row[1], row[2], row[3])})
	}
	writeTable(text, lines)
	writeFileProblems(text, i.Problems)
}

// writeList writes a table of at most so many lines, or nothing if there are none.
func writeList(text *strings.Builder, headings []string, lines [][]string, most int) {
	if len(lines) == 0 {
		return
	}
	text.WriteString("\n")
	writeTable(text, append([][]string{headings}, lines[:min(len(lines), most)]...))
	if len(lines) > most {
		fmt.Fprintf(text, "  and %d more, which --json lists\n", len(lines)-most)
	}
}

func writeFileProblems(text *strings.Builder, problems []recording.Problem) {
	if text.WriteString("\n"); len(problems) == 0 {
		text.WriteString("No problems found.\n")
	}
	for _, problem := range problems {
		severity := "Warning: "
		if problem.Fatal {
			severity = "Unusable: "
		}
		writeWrapped(text, severity+printable(problem.Text)+".")
	}
}
