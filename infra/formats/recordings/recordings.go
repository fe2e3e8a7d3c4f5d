// Package recordings opens a recording with the reader that its extension calls for. Errors omit
// the path.
package recordings

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/infra/formats/brainvision"
	"github.com/lesionlab/lesionlab/infra/formats/delimited"
	"github.com/lesionlab/lesionlab/infra/formats/edf"
	"github.com/lesionlab/lesionlab/infra/formats/eeglab"
	"github.com/lesionlab/lesionlab/infra/formats/nifti"
	"github.com/lesionlab/lesionlab/models/recording"
)

// split returns a file's name without its extension, and the extension in lower case with any ".gz".
func split(file files.Path) (stem, extension string) {
	name := file.Base()
	if extension = path.Ext(name); strings.EqualFold(extension, ".gz") {
		extension = path.Ext(strings.TrimSuffix(name, extension)) + extension
	}
	return strings.TrimSuffix(name, extension), strings.ToLower(extension)
}

// IsImage reports whether a file is for OpenImage rather than Open.
func IsImage(file files.Path) bool {
	_, extension := split(file)
	extension = strings.TrimSuffix(extension, ".gz")
	return extension == ".nii" || extension == ".hdr" || extension == ".img"
}

// IsText reports whether a file is read as delimited text.
func IsText(file files.Path) bool {
	_, extension := split(file)
	return extension == ".csv" || extension == ".tsv" || extension == ".txt"
}

// Open opens a recording of signals. The options apply only to text.
func Open(file files.Path, options delimited.Options) (recording.Reader, error) {
	switch _, extension := split(file); extension {
	case ".edf", ".bdf", ".rec":
		return edf.Open(file)
	case ".vhdr":
		return brainvision.Open(file)
	case ".set":
		return eeglab.Open(file)
	}
	if IsText(file) {
		return delimited.Open(file, options)
	}
	if IsImage(file) {
		return nil, errors.New("this is an image, not a recording of signals")
	}
	return nil, refusal(file)
}

// OpenImage opens a NIfTI image.
func OpenImage(file files.Path) (recording.ImageReader, error) {
	if !IsImage(file) {
		return nil, errors.New("this is not named as a NIfTI image, which ends in .nii, .nii.gz or .hdr")
	}
	return nifti.Open(file)
}

// refusal says what to do with a file that no reader takes.
func refusal(file files.Path) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	stem, extension := split(file)
	header := func(kind, extension string) error {
		if companion, found := file.Companion(stem + extension); found {
			return fmt.Errorf("this is one part of %s; name its header, %s, instead", kind, companion.Base())
		}
		return fmt.Errorf("this may be one part of %s, but its header, %s, is missing; name the header, or export the recording as EDF", kind, stem+extension)
	}
	switch extension {
	case ".eeg", ".vmrk", ".dat":
		return header("a BrainVision recording", ".vhdr")
	case ".fdt":
		return header("an EEGLAB dataset", ".set")
	case ".fif", ".fif.gz", ".cnt", ".gdf", ".mff", ".xdf", ".nwb", ".mat", ".trc", ".ds":
		return fmt.Errorf("%s recordings cannot be read; export this one as EDF or BrainVision", extension)
	case ".xlsx", ".xls", ".ods":
		return errors.New("this is a spreadsheet workbook; save the sheet as CSV")
	case ".dcm", ".ima", ".par", ".mgz", ".mnc":
		return fmt.Errorf("%s images cannot be read; convert this one to NIfTI", extension)
	}
	switch {
	case info.IsDir():
		return errors.New("this is a folder, not a recording")
	case extension == ".zip" || strings.HasSuffix(extension, ".gz"):
		return errors.New("this is an archive; unpack it first")
	}
	return errors.New("the name does not end in a known extension: .edf, .bdf, .vhdr, .set, .csv, .tsv, .txt, .nii, .nii.gz or .hdr")
}
