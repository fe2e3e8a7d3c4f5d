// Package eeglab reads EEGLAB datasets: a .set file, with its samples inline or in a file beside it.
package eeglab

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/infra/formats/eeglab/matfile"
	"github.com/lesionlab/lesionlab/models/recording"
)

var errHDF5 = errors.New("saved as MAT 7.3 (HDF5), which cannot be read; save it again in MATLAB with " +
	"EEG = load('old.set', '-mat'); save('new.set', '-struct', 'EEG', '-v7') and keep any .fdt file beside it, or in EEGLAB " +
	"with pop_editoptions('option_saveversion6', 1, 'option_savetwofiles', 1) and then File > Save current dataset as")

type reader struct {
	// File is the one that holds the samples, and culprit how errors refer to it.
	*files.File
	culprit string
	header  recording.Header
	storage recording.Storage
	// ends are the samples at which the stretches end.
	ends []int64
	// inline is nil for a separate file, and byChannel is for the old .dat kind.
	inline    *matfile.Block
	byChannel bool
}

// Open reads all of a dataset but its samples.
func Open(set files.Path) (recording.Reader, error) {
	file, err := set.Open()
	if err != nil {
		return nil, err
	}
	r := &reader{File: file, culprit: "data"}
	if err := r.start(set); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *reader) start(set files.Path) error {
	d := dataset{numbers: map[string]float64{}}
	if err := matfile.Variables(r.SectionReader, d.variable); errors.Is(err, matfile.ErrHDF5) {
		return errHDF5
	} else if err != nil {
		return err
	}
	size, err := d.extent()
	if err != nil {
		return err
	}
	if d.shape != nil {
		r.inline, r.storage = &d.inline, d.inline.Storage
	} else if err := r.openDataFile(set, d.dataFile, size); err != nil {
		return err
	}
	r.ends, err = d.describe(&r.header, size)
	return err
}

// openDataFile prefers the file named like the .set, since renaming both leaves the stored name
// behind. That name may be a person's, so messages leave it out.
func (r *reader) openDataFile(set files.Path, stored string, size extent) error {
	stored = stored[strings.LastIndexAny(stored, `/\`)+1:]
	extension := ".fdt"
	if r.byChannel = strings.EqualFold(path.Ext(stored), ".dat"); r.byChannel {
		extension = ".dat"
	}
	r.culprit = strings.TrimSuffix(set.Base(), path.Ext(set.Base())) + extension
	data, found := set.Companion(r.culprit)
	if !strings.EqualFold(stored, r.culprit) && strings.EqualFold(path.Ext(stored), extension) {
		if named, exists := set.Companion(stored); exists && found {
			r.header.Notes = append(r.header.Notes, fmt.Sprintf("the samples are read from %s, though the dataset names another file that is also beside it", r.culprit))
		} else if exists {
			data, found, r.culprit = named, true, "the "+extension+" file that it names"
		}
	}
	if !found {
		return fmt.Errorf("its samples are in a separate file, but neither %s nor the file that it names is beside it", r.culprit)
	}
	file, err := data.Open()
	if err != nil {
		return fmt.Errorf("%s: %w", r.culprit, err)
	}
	r.Close()
	r.File, r.storage = file, recording.Storage{Number: recording.Float32, Gain: 1}
	if needed := 4 * size.channels * size.samples(); needed != file.Size() {
		cause := "truncated"
		if needed < file.Size() {
			cause = "too long, so it may belong to another dataset"
		}
		return fmt.Errorf("%s: %s: %d channels of %d samples take %d bytes, but it has %d", r.culprit, cause, size.channels, size.samples(), needed, file.Size())
	}
	return nil
}

func (r *reader) Header() *recording.Header { return &r.header }
