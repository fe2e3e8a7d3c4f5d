package family

// Span is the indexes from First up to, but not including, End.
type Span struct{ First, End int }

// Len returns the number of indexes.
func (s Span) Len() int { return s.End - s.First }

// Records holds the same number of bytes for each of a run of replicates. That lets the store
// lengthen or shorten a block without knowing what is in it.
type Records struct {
	Size int
	Data []byte
}

// NewRecords returns count zeroed records of size bytes, which must be positive.
func NewRecords(count, size int) Records { return Records{size, make([]byte, count*size)} }

// Len returns the number of records.
func (r Records) Len() int { return len(r.Data) / r.Size }

// At returns record i.
func (r Records) At(i int) []byte { return r.Data[i*r.Size:][:r.Size] }

// Slice returns the records from first up to end, sharing their memory.
func (r Records) Slice(first, end int) Records {
	return Records{r.Size, r.Data[first*r.Size : end*r.Size]}
}
