// Package s3 keeps a store's objects in Amazon S3 or a compatible service.
package s3

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/lesionlab/lesionlab/infra/store"
)

const scheme = "s3://"

// ErrURL means that a location does not have the form s3://bucket/prefix.
var ErrURL = errors.New("expected s3://bucket or s3://bucket/prefix")

// Backend is a [store.Backend] in which keys lie below a prefix of one bucket.
type Backend struct {
	client *awss3.Client
	bucket string
	prefix string // empty, or ending in a slash

	encryption Encryption
}

// New opens s3://bucket/prefix with the usual AWS_* variables and files. It
// sends no request: [store.Store.Probe] shows whether the bucket can be used.
func New(ctx context.Context, url string) (*Backend, error) {
	return newBackend(ctx, url, defaultStallTimeout)
}

func newBackend(ctx context.Context, url string, stallTimeout time.Duration) (*Backend, error) {
	bucket, prefix, ok := parseURL(url)
	if !ok {
		return nil, ErrURL // without the URL, which may hold a password
	}
	client, err := newClient(ctx, stallTimeout)
	if err != nil {
		return nil, fmt.Errorf("store %s: cannot read the AWS settings: %w", url, err)
	}
	return &Backend{client: client, bucket: bucket, prefix: prefix}, nil
}

func parseURL(url string) (bucket, prefix string, ok bool) {
	rest, ok := strings.CutPrefix(url, scheme)
	bucket, path, _ := strings.Cut(rest, "/")
	if !ok || bucket == "" || strings.ContainsAny(bucket, ":@ ") || strings.ContainsAny(rest, "?#") {
		return "", "", false
	}
	for name := range strings.SplitSeq(path, "/") {
		switch name {
		case ".", "..":
			return "", "", false
		case "":
		default:
			prefix += name + "/"
		}
	}
	return bucket, prefix, true
}

// Location implements [store.Backend].
func (b *Backend) Location() string {
	return strings.TrimSuffix(scheme+b.bucket+"/"+b.prefix, "/")
}

// Get implements [store.Backend].
func (b *Backend) Get(ctx context.Context, key string) ([]byte, error) {
	if err := store.CheckKey(key); err != nil {
		return nil, err
	}
	response, err := b.client.GetObject(ctx, &awss3.GetObjectInput{Bucket: &b.bucket, Key: new(b.prefix + key)})
	if err != nil {
		return nil, b.explain(err)
	}
	defer response.Body.Close()
	object, err := readBody(response.Body, aws.ToInt64(response.ContentLength))
	return object, b.explain(err)
}

// Put implements [store.Backend] with a single request, which S3 limits to 5 GB.
func (b *Backend) Put(ctx context.Context, key string, parts ...[]byte) error {
	if err := store.CheckKey(key); err != nil {
		return err
	}
	body := joinParts(parts)
	response, err := b.client.PutObject(ctx, &awss3.PutObjectInput{
		Bucket: &b.bucket, Key: new(b.prefix + key), Body: body, ContentLength: new(body.Size()),
		ServerSideEncryption: b.encryption.method, SSEKMSKeyId: b.encryption.kmsKey,
	})
	if err != nil {
		return b.explainWrite(err)
	}
	return b.confirmEncryption(response)
}

// List implements [store.Backend].
func (b *Backend) List(ctx context.Context, prefix string) ([]store.Object, error) {
	if err := store.CheckPrefix(prefix); err != nil {
		return nil, err
	}
	var found []store.Object
	pages := awss3.NewListObjectsV2Paginator(b.client,
		&awss3.ListObjectsV2Input{Bucket: &b.bucket, Prefix: new(b.prefix + prefix)},
		func(o *awss3.ListObjectsV2PaginatorOptions) { o.StopOnDuplicateToken = true })
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, b.explain(err)
		}
		for _, object := range page.Contents {
			if key := strings.TrimPrefix(aws.ToString(object.Key), b.prefix); store.CheckKey(key) == nil {
				found = append(found, store.Object{Key: key, Bytes: aws.ToInt64(object.Size)})
			}
		}
	}
	store.SortObjects(found) // compatible services may list folder by folder
	return found, nil
}

// Delete implements [store.Backend].
func (b *Backend) Delete(ctx context.Context, key string) error {
	if err := store.CheckKey(key); err != nil {
		return err
	}
	_, err := b.client.DeleteObject(ctx, &awss3.DeleteObjectInput{Bucket: &b.bucket, Key: new(b.prefix + key)})
	if err = b.explain(err); errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}
