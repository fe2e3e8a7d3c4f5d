package temporal

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"sync"
	"sync/atomic"

	"go.temporal.io/sdk/client"
	"go.uber.org/zap"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
)

// Security says how a connection is protected. The zero value is plain text without credentials.
// Files are read again whenever they are needed, so they may be replaced under a running client.
type Security struct {
	// TLS, if nil, is on when any other field is set. If it is false, an API key travels in clear.
	TLS *bool
	// CAFile replaces the system's authorities.
	CAFile, CertFile, KeyFile, ServerName string
	// APIKeyFile takes precedence over APIKey.
	APIKey, APIKeyFile string
}

// A SecurityError is a mistake in a [Security] or its files, found before anything is sent.
type SecurityError struct{ error }

// HasAPIKey reports whether calls carry an API key.
func (s Security) HasAPIKey() bool { return s.APIKey != "" || s.APIKeyFile != "" }

func (s Security) usesTLS() bool {
	if s.TLS != nil {
		return *s.TLS
	}
	return s != Security{}
}

// apply adds the protection to a client's options. It sets askedForCertificate when a server does so.
func (s Security) apply(options *client.Options, askedForCertificate *atomic.Bool, log *zap.Logger) error {
	if s.HasAPIKey() {
		key, err := renewing(s.readAPIKey, log)
		if err != nil {
			return err
		}
		options.Credentials = client.NewAPIKeyDynamicCredentials(func(context.Context) (string, error) { return key(), nil })
		options.HeadersProvider = namespaceHeader(options.Namespace)
		options.ConnectionOptions.DialOptions = []grpc.DialOption{grpc.WithChainUnaryInterceptor(hideAPIKey)}
	}
	if !s.usesTLS() {
		options.ConnectionOptions.TLSDisabled = true
		return nil
	}
	config, err := renewing(func() (*tls.Config, error) { return s.readTLS(askedForCertificate) }, log)
	if err != nil {
		return err
	}
	options.ConnectionOptions.TLS = config()
	options.ConnectionOptions.DialOptions = append(options.ConnectionOptions.DialOptions,
		grpc.WithTransportCredentials(renewedTLS{credentials.NewTLS(config()), config}))
	return nil
}

func (s Security) readAPIKey() (string, error) {
	key, source := s.APIKey, "the API key in the environment"
	if s.APIKeyFile != "" {
		content, err := os.ReadFile(s.APIKeyFile)
		if err != nil {
			return "", fmt.Errorf("--api-key-file: %w", err)
		}
		key, source = string(content), "--api-key-file "+s.APIKeyFile
	}
	key = strings.TrimSpace(key)
	if key == "" || strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", fmt.Errorf("%s: expected the key alone, as one word of ASCII", source)
	}
	return key, nil
}

func (s Security) readTLS(askedForCertificate *atomic.Bool) (*tls.Config, error) {
	certificate, err := s.readCertificate()
	if err != nil {
		return nil, err
	}
	config := &tls.Config{
		ServerName: s.ServerName, MinVersion: tls.VersionTLS12,
		GetClientCertificate: func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
			askedForCertificate.Store(true)
			return &certificate, nil
		},
	}
	if s.CAFile == "" {
		return config, nil
	}
	authorities, err := os.ReadFile(s.CAFile)
	if err != nil {
		return nil, fmt.Errorf("--tls-ca: %w", err)
	}
	if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(authorities) {
		return nil, fmt.Errorf("--tls-ca %s: it holds no PEM certificate", s.CAFile)
	}
	return config, nil
}

func (s Security) readCertificate() (none tls.Certificate, err error) {
	if (s.CertFile == "") != (s.KeyFile == "") {
		return none, errors.New("--tls-cert and --tls-key go together; give both")
	}
	if s.CertFile == "" {
		return none, nil
	}
	certificate, err := tls.LoadX509KeyPair(s.CertFile, s.KeyFile)
	if err != nil {
		return none, fmt.Errorf("--tls-cert %s with --tls-key %s: %s", s.CertFile, s.KeyFile, strings.TrimPrefix(err.Error(), "tls: "))
	}
	return certificate, nil
}

// renewing returns a function that reads a value afresh. Only the first reading must succeed: a
// file may be caught while it is being replaced, and then the last good value serves.
func renewing[T any](read func() (T, error), log *zap.Logger) (func() T, error) {
	last, err := read()
	var mutex sync.Mutex
	var failing bool
	return func() T {
		mutex.Lock()
		defer mutex.Unlock()
		fresh, err := read()
		if err == nil {
			last = fresh
		} else if !failing {
			log.Warn("keeping the credentials that were read before", zap.Error(err))
		}
		failing = err != nil
		return last
	}, err
}

// renewedTLS takes a new configuration for each connection. A tls.Config can renew its
// certificate, but not its authorities.
type renewedTLS struct {
	credentials.TransportCredentials
	config func() *tls.Config
}

func (r renewedTLS) ClientHandshake(ctx context.Context, authority string, conn net.Conn) (net.Conn, credentials.AuthInfo, error) {
	return credentials.NewTLS(r.config()).ClientHandshake(ctx, authority, conn)
}

func (r renewedTLS) Clone() credentials.TransportCredentials { return r }

// hideAPIKey takes the key out of a refusal that quotes it, since a worker logs refusals.
func hideAPIKey(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
	err := invoke(ctx, method, request, reply, conn, options...)
	if refusal := status.Convert(err); refusal.Code() == codes.Unauthenticated || refusal.Code() == codes.PermissionDenied {
		sent, _ := metadata.FromOutgoingContext(ctx)
		for _, header := range sent.Get("authorization") {
			err = status.Error(refusal.Code(), strings.ReplaceAll(refusal.Message(), strings.TrimPrefix(header, "Bearer "), "(the API key)"))
		}
	}
	return err
}

// namespaceHeader names the namespace on every call, as Temporal Cloud routes by it. The SDK
// leaves it off requests that have no namespace field, among them its first, GetSystemInfo.
type namespaceHeader string

func (n namespaceHeader) GetHeaders(context.Context) (map[string]string, error) {
	return map[string]string{"temporal-namespace": string(n)}, nil
}
