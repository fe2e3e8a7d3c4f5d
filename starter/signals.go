package starter

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/infra/formats/edf"
	"github.com/lesionlab/lesionlab/infra/outdir"
	"github.com/lesionlab/lesionlab/models/results"
	"github.com/lesionlab/lesionlab/models/settings"
)

// exportSignals writes what a specimen simulates as EDF+.
func (a *app) exportSignals(ctx context.Context, library *activities.Library, s activities.Specimen, path string, force bool) error {
	signals, trained, err := library.Signals(ctx, s)
	if errors.Is(err, activities.ErrNoSignals) {
		return badInput{fmt.Errorf("--out %s: %w, and this one is %s; write its weights to a .safetensors or .npz file", path, err, s.Arm.Family.Kind)}
	} else if err != nil {
		return err
	}
	if err := outdir.WriteFile(path, force, func(w io.Writer) error { return edf.Write(w, signals) }); err != nil {
		return err
	}
	names, channels, seconds := s.Condition.Names, signals.Head.Channels, signals.Head.Stretches[0].Seconds
	if a.json {
		return printJSON(struct {
			File string `json:"file"`
			results.Condition
			Replicate int     `json:"replicate"`
			Trained   bool    `json:"trained_again"`
			Signals   int     `json:"signals"`
			Rate      float64 `json:"rate"`
			Seconds   float64 `json:"seconds"`
		}{path, names, s.Replicate, trained, len(channels), channels[0].Rate, seconds})
	}
	_, err = fmt.Print(printable(fmt.Sprintf("Wrote %s: variant %s, replicate %d, damage %s, level %s, repair %s.\nIt holds %s of %g s at %g Hz, in arbitrary units.\n",
		path, names.Variant, s.Replicate, names.Damage, settings.Number(names.Level), names.Repair,
		counted(len(channels), "simulated signal"), seconds, channels[0].Rate)))
	return err
}
