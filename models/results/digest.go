package results

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash"
	"math"
)

// Digest hashes trial rows, series by series in the order of the trials table.
type Digest struct {
	hash   hash.Hash
	buffer [1 << 14]byte
}

// NewDigest returns the digest of no rows.
func NewDigest() *Digest { return &Digest{hash: sha256.New()} }

// Add hashes a line naming the series, each value's bits, and the index of each censored value.
func (d *Digest) Add(s Series) {
	var censored []int
	for i, is := range s.Censored {
		if is {
			censored = append(censored, i)
		}
	}
	d.hash.Write(fmt.Appendf(nil, "%+q %+q %x %+q %+q %d %d\n", s.Variant, s.Damage, s.Level, s.Repair, s.Metric, len(s.Values), censored))
	for values := s.Values; len(values) > 0; {
		count := min(len(values), len(d.buffer)/8)
		for i, value := range values[:count] {
			binary.LittleEndian.PutUint64(d.buffer[8*i:], math.Float64bits(value))
		}
		d.hash.Write(d.buffer[:8*count])
		values = values[count:]
	}
}

// String returns the SHA-256 in hexadecimal.
func (d *Digest) String() string { return hex.EncodeToString(d.hash.Sum(nil)) }
