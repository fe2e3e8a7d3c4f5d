package brainvision

import (
	"encoding/binary"
	"testing"
	"testing/fstest"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/internal/recordingtest"
	"github.com/lesionlab/lesionlab/models/recording"
)

const (
	shorts      = "DataFormat=BINARY\r\n[Binary Infos]\r\nBinaryFormat=INT_16\r\n"
	vectorized  = "DataOrientation=VECTORIZED\r\n"
	text        = "DataFormat=ASCII\r\n[ASCII Infos]\r\n"
	markerTitle = "Brain Vision Data Exchange Marker File, Version 1.0\r\n[Marker Infos]\r\n"
)

// headerWith describes two channels at 4 Hz, whose numbers count 0.5 µV and 1 mV.
func headerWith(settings string) string {
	return "Brain Vision Data Exchange Header File Version 1.0\r\n[Common Infos]\r\nDataFile=$b.eeg\r\nMarkerFile=a.vmrk\r\n" +
		"NumberOfChannels=2\r\nSamplingInterval=250000\r\n" + settings +
		"[Channel Infos]\r\n; Ch3=unused\r\nCh1=C3\\1C4,,0.5,µV\r\nCh2=,,,mV\r\n[Comment]\r\nNumberOfChannels=9\r\n"
}

func set(header, markers, data string) fstest.MapFS {
	return fstest.MapFS{"a.vhdr": {Data: []byte(header)}, "a.vmrk": {Data: []byte(markerTitle + markers)}, "a.eeg": {Data: []byte(data)}}
}

func encode(order binary.ByteOrder, numbers any) string {
	encoded, err := binary.Append(nil, order, numbers)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}

func silence(samples int) string { return string(make([]byte, 4*samples)) }

func open(folder fstest.MapFS) (recording.Reader, error) { return Open(files.In(folder, "", "a.vhdr")) }

func load(t *testing.T, folder fstest.MapFS) *recording.Memory {
	t.Helper()
	opened, err := open(folder)
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	if err := recordingtest.Consistent(t, opened); err != nil {
		t.Fatal(err)
	}
	return recordingtest.Load(t, opened)
}
