package s3

import (
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/lesionlab/lesionlab/infra/store"
)

// A header costs one small request, and a scan doubles its requests up to the largest block. There
// is a block for each place being scanned, since some formats store one channel after another.
const (
	smallestBlock = 64 << 10
	largestBlock  = 8 << 20
	cacheBytes    = 64 << 20
	bodyAttempts  = 3
)

// object is an open file.
type object struct {
	*io.SectionReader
	cache *blockCache
}

func newObject(bucket *Bucket, found *entry) object {
	cache := &blockCache{bucket: bucket, entry: found}
	return object{io.NewSectionReader(cache, 0, found.size), cache}
}

func (o object) Stat() (fs.FileInfo, error) { return o.cache.entry, nil }
func (o object) Close() error               { return nil }

type blockCache struct {
	bucket *Bucket
	entry  *entry

	mutex  sync.Mutex
	blocks []block // the oldest first
	held   int
}

type block struct {
	start int64
	bytes []byte
}

func (b block) end() int64 { return b.start + int64(len(b.bytes)) }

// ReadAt relies on the section reader to stay within the file.
func (c *blockCache) ReadAt(p []byte, offset int64) (n int, err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for n < len(p) {
		found, err := c.blockAt(offset+int64(n), len(p)-n)
		if err != nil {
			return n, err
		}
		n += copy(p[n:], found.bytes[offset+int64(n)-found.start:])
	}
	return n, nil
}

func (c *blockCache) blockAt(offset int64, wanted int) (block, error) {
	for _, b := range c.blocks {
		if b.start <= offset && offset < b.end() {
			return b, nil
		}
	}
	size := smallestBlock
	// A scan that skips some channels goes on a little past the end of its block.
	if i := slices.IndexFunc(c.blocks, func(b block) bool { return b.end() <= offset && offset < b.end()+smallestBlock }); i >= 0 {
		size = max(size, min(2*len(c.blocks[i].bytes), cacheBytes/len(c.blocks)))
		c.drop(i)
	}
	size = int(min(int64(max(size, wanted)), largestBlock, c.entry.size-offset))
	for c.held+size > cacheBytes {
		c.drop(0)
	}
	fetched := block{offset, make([]byte, size)}
	if err := c.fetch(fetched); err != nil {
		return block{}, err
	}
	c.blocks, c.held = append(c.blocks, fetched), c.held+size
	return fetched, nil
}

func (c *blockCache) drop(i int) {
	c.held -= len(c.blocks[i].bytes)
	c.blocks = slices.Delete(c.blocks, i, i+1)
}

// fetch asks again for a body that breaks off, which the SDK does not.
func (c *blockCache) fetch(into block) error {
	backend, span := &c.bucket.backend, fmt.Sprintf("%d-%d", into.start, into.end()-1)
	for attempt := 1; ; attempt++ {
		response, err := backend.client.GetObject(c.bucket.ctx, &awss3.GetObjectInput{
			Bucket: &backend.bucket, Key: &c.entry.key, Range: new("bytes=" + span), IfMatch: c.entry.tag,
		})
		if err != nil {
			return c.bucket.explain(err)
		}
		isWhole := response.ContentRange == nil && into.start == 0
		switch {
		case c.entry.tag != nil && strings.Trim(aws.ToString(response.ETag), `"`) != strings.Trim(*c.entry.tag, `"`):
			err = store.MarkPermanent(errChanged) // not every service honours If-Match
		case !isWhole && !strings.HasPrefix(aws.ToString(response.ContentRange), "bytes "+span+"/"):
			err = permanent(nil, "%s did not send the part of the file that was asked for", backend.endpoint())
		default:
			if _, err = io.ReadFull(response.Body, into.bytes); err != nil {
				// Without its cause, so that no reader takes a lost connection for the end of the file.
				if err = c.bucket.explain(err); c.bucket.ctx.Err() == nil {
					err = transient(nil, "%v", err)
				}
			}
		}
		_ = response.Body.Close() // all that is wanted has been read
		if err == nil || store.Permanent(err) || attempt == bodyAttempts {
			return err
		}
	}
}
