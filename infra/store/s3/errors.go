package s3

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials/processcreds"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/lesionlab/lesionlab/infra/store"
)

// failure replaces the text of an SDK error and keeps it as the cause.
type failure struct {
	message string
	cause   error
}

func (f failure) Error() string { return f.message }
func (f failure) Unwrap() error { return f.cause }

func transient(cause error, format string, args ...any) error {
	return failure{strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " "), cause}
}

func permanent(cause error, format string, args ...any) error {
	return store.MarkPermanent(transient(cause, format, args...))
}

// explain turns an SDK error into one line that says what to fix.
func (b *Backend) explain(err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, context.Canceled) {
		return context.Canceled
	}
	if explained, ok := errors.AsType[failure](err); ok {
		return transient(err, "%v", explained)
	}
	if response, ok := errors.AsType[*smithyhttp.ResponseError](err); ok && response.HTTPStatusCode() >= 300 && !brokeOff(err) {
		return b.explainRefusal(err, response.HTTPStatusCode())
	}
	return b.explainConnection(err)
}

// brokeOff reports whether the connection failed during an answer. A status without its body does
// not tell a missing object from a missing bucket.
func brokeOff(err error) bool {
	_, failed := errors.AsType[*net.OpError](err)
	return failed || errors.Is(err, io.ErrUnexpectedEOF)
}

func (b *Backend) explainRefusal(err error, status int) error {
	code := http.StatusText(status)
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		code = refusal.ErrorCode()
	}
	switch code {
	case "NoSuchKey":
		return store.ErrNotFound
	case "NoSuchBucket":
		return permanent(err, "bucket %s does not exist at %s", b.bucket, b.endpoint())
	case "InvalidAccessKeyId", "SignatureDoesNotMatch", "InvalidToken":
		return permanent(err, "%s rejected the credentials (%s); check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY",
			b.endpoint(), code)
	case "AccessDenied":
		return permanent(err, "%s denied access; the credentials must allow reading, writing, listing and deleting in bucket %s",
			b.endpoint(), b.bucket)
	case "PermanentRedirect", "AuthorizationHeaderMalformed":
		return permanent(err, "bucket %s is not in region %s; set AWS_REGION", b.bucket, b.client.Options().Region)
	}
	explained := transient(err, "%s answered HTTP %d (%s)", b.endpoint(), status, code)
	if worthRetrying(status, code) {
		return explained
	}
	return store.MarkPermanent(explained)
}

func worthRetrying(status int, code string) bool {
	switch status {
	case http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests:
		return true
	case http.StatusNotImplemented, http.StatusInsufficientStorage:
		return false
	}
	return status >= 500 || code == "RequestTimeout" || code == "IncompleteBody" || code == "KMS.ThrottlingException"
}

func (b *Backend) explainConnection(err error) error {
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return transient(err, "cannot find host %s: %s", lookup.Name, lookup.Err)
	}
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, os.ErrDeadlineExceeded) {
		return transient(err, "%s did not answer in time", b.endpoint())
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return transient(err, "%s closed the connection early", b.endpoint())
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return transient(err, "cannot reach %s: %v", b.endpoint(), errno)
	}
	if certificate, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return permanent(err, "cannot trust %s: %v; AWS_CA_BUNDLE adds an authority", b.endpoint(), certificate.Err)
	}
	return transient(err, "request to %s failed: %v", b.endpoint(), rootCause(err))
}

// endpoint names the service for messages.
func (b *Backend) endpoint() string {
	options := b.client.Options()
	if options.BaseEndpoint == nil {
		return "Amazon S3 in " + options.Region
	}
	if parsed, err := url.Parse(*options.BaseEndpoint); err == nil {
		return parsed.Redacted()
	}
	return *options.BaseEndpoint
}

func rootCause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

// explainedCredentials makes the lack of credentials recognisable, since the
// SDK has no error type for it.
type explainedCredentials struct {
	source aws.CredentialsProvider
	found  atomic.Bool
}

func (c *explainedCredentials) Retrieve(ctx context.Context) (aws.Credentials, error) {
	credentials, err := c.source.Retrieve(ctx)
	if err == nil {
		c.found.Store(true)
		return credentials, nil
	}
	_, fromProcess := errors.AsType[*processcreds.ProviderError](err)
	// The SDK quotes what a credential_process printed, and a history keeps every cause of a failure.
	err = rootCause(err)
	switch {
	case c.found.Load():
		return credentials, transient(err, "cannot renew the AWS credentials: %v", err)
	case fromProcess:
		return credentials, permanent(err, "the AWS profile's credential_process gave no credentials: %v", err)
	default:
		return credentials, permanent(err,
			"found no usable AWS credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or sign in and set AWS_PROFILE")
	}
}
