package store

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"github.com/cespare/xxhash/v2"
)

// An object is a 64-byte header, which keeps the payload aligned, and the
// payload. Numbers are little-endian, and unused header bytes are zero.
//
// Every future version must keep the magic, version and checksum as they are:
// that is what tells another format from a damaged version field.
const (
	magic         = "LESIONLB"
	formatVersion = 1

	versionOffset  = 8  // uint64
	lengthOffset   = 16 // uint64, of the payload
	checksumOffset = 56 // uint64
	headerSize     = 64
)

func newHeader(version uint64, key string, parts [][]byte) []byte {
	var length uint64
	for _, part := range parts {
		length += uint64(len(part))
	}
	header := make([]byte, headerSize)
	copy(header, magic)
	binary.LittleEndian.PutUint64(header[versionOffset:], version)
	binary.LittleEndian.PutUint64(header[lengthOffset:], length)
	binary.LittleEndian.PutUint64(header[checksumOffset:], checksum(header, key, parts...))
	return header
}

// checksum covers the key so that an object under the wrong name is noticed.
func checksum(header []byte, key string, parts ...[]byte) uint64 {
	digest := xxhash.New() // its writes never fail
	_, _ = digest.Write(header[:checksumOffset])
	_, _ = digest.WriteString(key)
	for _, part := range parts {
		_, _ = digest.Write(part)
	}
	return digest.Sum64()
}

// payloadOf verifies an object and returns its payload, sharing its memory.
func payloadOf(key string, object []byte) ([]byte, error) {
	if len(object) < headerSize || !bytes.HasPrefix(object, []byte(magic)) {
		return nil, fmt.Errorf("%w: it has no header", ErrCorrupt)
	}
	header, payload := object[:headerSize], object[headerSize:]
	if binary.LittleEndian.Uint64(header[checksumOffset:]) != checksum(header, key, payload) {
		return nil, fmt.Errorf("%w: its checksum does not match", ErrCorrupt)
	}
	if version := binary.LittleEndian.Uint64(header[versionOffset:]); version != formatVersion {
		return nil, MarkPermanent(fmt.Errorf("%w: version %d, but this release reads version %d",
			ErrUnknownFormat, version, formatVersion))
	}
	if length := binary.LittleEndian.Uint64(header[lengthOffset:]); length != uint64(len(payload)) {
		return nil, fmt.Errorf("%w: it holds %d bytes of %d", ErrCorrupt, len(payload), length)
	}
	return payload, nil
}
