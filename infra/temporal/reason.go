package temporal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.temporal.io/api/serviceerror"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// reason shortens a gRPC error, which keeps its cause only as text.
func (s Security) reason(err error, namespace string, askedForCertificate bool) string {
	if _, ok := errors.AsType[*serviceerror.NamespaceNotFound](err); ok {
		return fmt.Sprintf("it has no namespace %q", namespace)
	}
	if _, denied := errors.AsType[*serviceerror.PermissionDenied](err); denied || status.Code(err) == codes.Unauthenticated {
		return s.refusal(namespace)
	}
	if _, late := errors.AsType[*serviceerror.DeadlineExceeded](err); late || errors.Is(err, context.DeadlineExceeded) {
		return fmt.Sprintf("no answer within %v", connectTimeout)
	}
	text := strings.Join(strings.Fields(err.Error()), " ")
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
	}
	// A server's alert can lose the race with its hanging up.
	hungUp := says("server preface", "remote error", "broken pipe", "connection reset", "forcibly closed", "EOF")
	_, distrust, distrusted := strings.Cut(strings.TrimRight(text, `"`), "x509: ")
	switch {
	case says("refused"):
		return "connection refused; is the server running?"
	case says("produced zero addresses", "no such host"):
		return "no such host"
	case says("unknown authority"):
		return "its certificate is signed by an unknown authority; name the right one with --tls-ca"
	case distrusted && says("is valid for", "not valid for any names", "IP SANs"):
		return "its certificate has another name (" + distrust + "); set --tls-server-name"
	case distrusted:
		return "its certificate cannot be trusted: " + distrust
	case hungUp && askedForCertificate && s.CertFile == "":
		return "it requires a client certificate; give --tls-cert and --tls-key"
	case hungUp && askedForCertificate:
		return "it refused the client certificate " + s.CertFile + "; check its authority and its dates"
	case s.usesTLS() && !says("remote error") && (hungUp || says("does not look like a TLS handshake")):
		return "it does not speak TLS; --tls=false connects in clear"
	case hungUp && !s.usesTLS():
		return "what listens there is not a Temporal frontend, or it requires TLS (--tls)"
	}
	return text
}

func (s Security) refusal(namespace string) string {
	if s.HasAPIKey() {
		return fmt.Sprintf("it refused the API key for namespace %q", namespace)
	}
	return fmt.Sprintf("it denied access to namespace %q; if it requires an API key, set TEMPORAL_API_KEY or --api-key-file", namespace)
}
