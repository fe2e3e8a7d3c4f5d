package activities

import (
	"context"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"github.com/lesionlab/lesionlab/infra/store"
	"github.com/lesionlab/lesionlab/models/family"
	"github.com/lesionlab/lesionlab/models/study"
)

// storedRun is a run of replicates. It is stored as its records, any appendix, and the size of a record.
type storedRun struct {
	records  family.Records
	appendix []byte
}

func decodeRun(content []byte, count int) storedRun {
	body, trailer := content[:len(content)-8], content[len(content)-8:]
	size := int(binary.LittleEndian.Uint64(trailer))
	return storedRun{family.Records{Size: size, Data: body[:count*size]}, body[count*size:]}
}

func (l *Library) needPiece(ctx context.Context, piece study.Piece) (storedRun, error) {
	content, err := l.need(ctx, piece.Key())
	if err != nil {
		return storedRun{}, err
	}
	return decodeRun(content, piece.Replicates.Len()), nil
}

// start is as much of a piece as the store already holds.
type start struct {
	storedRun
	piece study.Piece
	// count is the number of replicates held, and saved says that they are under the piece's own key.
	count int
	saved bool
}

// missing returns the replicates that remain to be computed.
func (s start) missing() family.Span {
	return family.Span{First: s.piece.Replicates.First + s.count, End: s.piece.Replicates.End}
}

// findStart returns the piece itself, or else the longest intact piece of the same block, which
// a study with another number of replicates left.
func (l *Library) findStart(ctx context.Context, piece study.Piece) (start, error) {
	keys, err := l.objects.List(ctx, piece.Prefix)
	if err != nil {
		return start{}, err
	}
	wanted := piece.Replicates.Len()
	var counts []int
	for _, key := range keys {
		if count, err := strconv.Atoi(strings.TrimPrefix(key, piece.Prefix)); err == nil {
			counts = append(counts, count)
		}
	}
	slices.Sort(counts)
	if slices.Contains(counts, wanted) {
		counts = append(counts, wanted)
	}
	for _, count := range slices.Backward(counts) {
		content, err := l.objects.Load(ctx, piece.Prefix+strconv.Itoa(count))
		if store.Lacking(err) {
			continue
		} else if err != nil {
			return start{}, err
		}
		found := start{decodeRun(content, count), piece, min(count, wanted), count == wanted}
		found.records = found.records.Slice(0, found.count)
		return found, nil
	}
	return start{piece: piece}, nil
}

// complete makes sure that a piece is stored, and reports whether it had to compute replicates.
func (l *Library) complete(ctx context.Context, piece study.Piece, compute func(missing family.Span) (family.Records, error)) (bool, error) {
	found, err := l.findStart(ctx, piece)
	if err != nil {
		return false, err
	}
	var rest storedRun
	if found.missing().Len() > 0 {
		if rest.records, err = compute(found.missing()); err != nil {
			return false, err
		}
	}
	return found.missing().Len() > 0, l.finish(ctx, found, rest)
}

// finish saves the piece: its start followed by the rest, which may be empty.
func (l *Library) finish(ctx context.Context, s start, rest storedRun) error {
	if s.saved {
		return nil
	}
	size := binary.LittleEndian.AppendUint64(nil, uint64(max(s.records.Size, rest.records.Size)))
	return l.objects.Save(ctx, s.piece.Key(), s.records.Data, rest.records.Data, s.appendix, rest.appendix, size)
}
