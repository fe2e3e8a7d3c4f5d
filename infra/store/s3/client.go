package s3

import (
	"context"
	"net"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/logging"
)

const (
	defaultRegion = "us-east-1"
	// defaultStallTimeout limits silence rather than the whole request, so a
	// large object on a slow link still arrives.
	defaultStallTimeout = 30 * time.Second
	// maxBackoff lets all attempts fit in a probe, which then reports the real
	// cause instead of a timeout. Patient retrying is Temporal's job.
	maxBackoff = 300 * time.Millisecond
)

func newClient(ctx context.Context, stallTimeout time.Duration) (*awss3.Client, error) {
	settings, err := config.LoadDefaultConfig(ctx,
		config.WithDefaultRegion(defaultRegion),
		config.WithHTTPClient(newHTTPClient(stallTimeout)),
		config.WithLogger(logging.Nop{}),
		config.WithRetryer(func() aws.Retryer {
			return retry.NewStandard(func(o *retry.StandardOptions) {
				o.Backoff = retry.NewExponentialJitterBackoff(maxBackoff)
				o.RateLimiter = ratelimit.None
			})
		}))
	if err != nil {
		return nil, err
	}
	return awss3.NewFromConfig(settings, func(o *awss3.Options) {
		o.Credentials = &explainedCredentials{source: o.Credentials}
		if o.BaseEndpoint != nil {
			// Compatible services often lack bucket host names and the newer
			// checksums. The store's envelope has a checksum of its own.
			o.UsePathStyle = true
			o.RequestChecksumCalculation = aws.RequestChecksumCalculationWhenRequired
			o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
		}
	}), nil
}

func newHTTPClient(stallTimeout time.Duration) *awshttp.BuildableClient {
	return awshttp.NewBuildableClient().WithTransportOptions(func(transport *http.Transport) {
		dialer := net.Dialer{Timeout: stallTimeout}
		transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := dialer.DialContext(ctx, network, address)
			if err != nil {
				return nil, err
			}
			return impatientConn{conn, stallTimeout}, nil
		}
		// With HTTP/2, other requests on a connection would hide a stalled one.
		transport.Protocols = new(http.Protocols)
		transport.Protocols.SetHTTP1(true)
		transport.IdleConnTimeout = stallTimeout / 2
	})
}

// impatientConn fails once nothing has moved in either direction for a while.
type impatientConn struct {
	net.Conn
	timeout time.Duration
}

func (c impatientConn) Read(p []byte) (int, error) {
	if err := c.SetDeadline(time.Now().Add(c.timeout)); err != nil {
		return 0, err
	}
	return c.Conn.Read(p)
}

func (c impatientConn) Write(p []byte) (int, error) {
	if err := c.SetDeadline(time.Now().Add(c.timeout)); err != nil {
		return 0, err
	}
	return c.Conn.Write(p)
}
