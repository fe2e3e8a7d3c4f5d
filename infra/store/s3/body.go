package s3

import "io"

// maxObjectSize is the most that S3 takes in one request.
const maxObjectSize = 5 << 30

// readBody allocates once when the announced length is plausible.
func readBody(body io.Reader, length int64) ([]byte, error) {
	if length <= 0 || length > maxObjectSize {
		return io.ReadAll(body)
	}
	object := make([]byte, length)
	if _, err := io.ReadFull(body, object); err != nil {
		return nil, err
	}
	return object, nil
}

// joinParts reads the parts in turn without copying them. Unlike
// io.MultiReader it can seek, which signing and retries need.
func joinParts(parts [][]byte) *io.SectionReader {
	var size int64
	for _, part := range parts {
		size += int64(len(part))
	}
	return io.NewSectionReader(joinedParts(parts), 0, size)
}

type joinedParts [][]byte

func (parts joinedParts) ReadAt(p []byte, offset int64) (int, error) {
	n := 0
	for _, part := range parts {
		skip := min(offset, int64(len(part)))
		offset -= skip
		if n += copy(p[n:], part[skip:]); n == len(p) {
			return n, nil
		}
	}
	return n, io.EOF
}
