package e2e

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/internal/testserver"
)

const (
	apiKey      = "hush-temporal-api-key"
	awsSecret   = "hush-aws-secret-key"
	awsToken    = "hush-aws-session-token"
	gatewayName = "temporal.test"
)

func TestSecurity(t *testing.T) {
	t.Parallel()
	c := cluster{address: testserver.Temporal(t)}
	for name, test := range map[string]func(*testing.T){
		"no-secret": c.aSecuredStudyLeavesNoSecret,
		"each-way":  c.eachProtectionServesAlone,
		"rotation":  c.aWorkerFollowsRotatedFiles,
		"mistakes":  c.securityMistakesAreNamed,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}

func (c cluster) aSecuredStudyLeavesNoSecret(t *testing.T) {
	l, bucket := newLab(t), &kmsBucket{key: "alias/lab", objects: map[string]string{}}
	s3 := httptest.NewServer(bucket)
	t.Cleanup(s3.Close)
	ca := newAuthority(l)
	certificate, key := ca.issue(l, "client")
	l = c.gateway(l, ca.mutualTLS(l), apiKey).lab.withStore("s3://bucket").withEnv(testserver.AWSEnv(s3.URL)...).withEnv(
		"AWS_SECRET_ACCESS_KEY="+awsSecret, "AWS_SESSION_TOKEN="+awsToken, "TEMPORAL_API_KEY="+apiKey, "TEMPORAL_TLS_SERVER_NAME="+gatewayName,
		"TEMPORAL_TLS_SERVER_CA_CERT_PATH="+ca.file, "TEMPORAL_TLS_CLIENT_CERT_PATH="+certificate, "TEMPORAL_TLS_CLIENT_KEY_PATH="+key)
	l.start("worker").fails(1, "cannot write: .*needs --sse")
	l.start("worker", "--sse", "AES256").fails(1, "cannot write: .*with --sse AES256")
	bucket.refused.Store(0)

	worker := l.start("worker", "--verbose", "--sse", "aws:kms", "--sse-kms-key", bucket.key).says("worker ready")
	l = l.withEnv("LESIONLAB_SSE_KMS_KEY=" + bucket.key)
	run := l.startRun("random.yaml", "--verbose")
	got := l.outcomeOf(run)
	worker.interrupt().succeeds()
	if refused := bucket.refused.Load(); refused > 0 {
		t.Errorf("%d writes lacked the encryption headers", refused)
	}
	refused := l.withEnv("TEMPORAL_API_KEY=hush-mistyped").startRun("random.yaml", "--verbose")
	refused.exits(1)

	bucket.Lock()
	defer bucket.Unlock()
	for place, texts := range map[string]map[string]string{
		"the logs":      {"worker": worker.stdout.String() + worker.stderr.String(), "run": run.stdout.String() + run.stderr.String(), "refused": refused.stderr.String()},
		"the histories": {"all": c.histories(l, activities.WriteReport)},
		"the store":     bucket.objects,
		"the results":   l.files(got.Out),
	} {
		if len(texts) == 0 {
			t.Errorf("there is nothing in %s", place)
		}
		for name, text := range texts {
			for _, secret := range []string{apiKey, awsSecret, awsToken, "hush-mistyped", strings.Split(l.read(key), "\n")[2]} {
				if strings.Contains(name+text, secret) || strings.Contains(text, base64.RawStdEncoding.EncodeToString([]byte(secret))) {
					t.Errorf("%s (%s) hold %s", place, name, secret)
				}
			}
		}
	}
}

func (c cluster) eachProtectionServesAlone(t *testing.T) {
	local := newLab(t)
	want, ca := local.fresh("random.yaml"), newAuthority(local)
	certificate, key := ca.issue(local, "client")
	trust := []string{"TEMPORAL_TLS_CA=" + ca.file, "TEMPORAL_TLS_SERVER_NAME=" + gatewayName}
	for name, way := range map[string]struct {
		server    *tls.Config
		apiKey    string
		env, args []string
	}{
		"tls":          {server: ca.serverTLS(local), args: []string{"--tls", "--tls-ca", ca.file, "--tls-server-name", gatewayName}},
		"mutual-tls":   {server: ca.mutualTLS(local), env: append(trust, "TEMPORAL_TLS_CERT="+certificate, "TEMPORAL_TLS_KEY="+key)},
		"key-in-clear": {apiKey: apiKey, env: []string{"LESIONLAB_API_KEY=" + apiKey}, args: []string{"--tls=false"}},
	} {
		t.Run(name, func(t *testing.T) {
			l := c.gateway(newLab(t), way.server, way.apiKey).lab.withEnv(way.env...)
			l.start(append([]string{"worker"}, way.args...)...).says("worker ready")
			l.wantSameResults(l.run(append(way.args, "random.yaml")...), want)
		})
	}
}

func (c cluster) aWorkerFollowsRotatedFiles(t *testing.T) {
	l := newLab(t)
	install := func(ca authority, apiKey string) {
		certificate, key := ca.issue(l, "client")
		for name, content := range map[string]string{"ca.pem": l.read(ca.file), "client.pem": l.read(certificate), "client.key": l.read(key), "api.key": apiKey + "\n"} {
			l.write(name, content)
		}
	}
	first, second := newAuthority(l), newAuthority(l)
	install(first, "first-key")
	g := c.gateway(l, first.mutualTLS(l), "first-key")
	l = g.lab.withEnv("LESIONLAB_TLS_CA=ca.pem", "LESIONLAB_TLS_CERT=client.pem", "LESIONLAB_TLS_KEY=client.key",
		"LESIONLAB_TLS_SERVER_NAME="+gatewayName, "LESIONLAB_API_KEY_FILE=api.key")
	worker := l.start("worker").says("worker ready")

	l.write("api.key", "") // as if caught half replaced
	l.withEnv("LESIONLAB_API_KEY_FILE=", "TEMPORAL_API_KEY=first-key").run("random.yaml")
	worker.says("keeping the credentials that were read before")

	install(second, "first-key")
	g.server.Stop()
	c.gatewayAt(l, g.address, second.mutualTLS(l), "second-key")
	worker.says("is not valid for")
	l.write("api.key", "second-key")
	l.run("shapes.yaml")
	if strings.Contains(worker.stderr.String(), "first-key") {
		t.Errorf("the refused key is in the log: %v", worker)
	}
}

func (c cluster) securityMistakesAreNamed(t *testing.T) {
	l := newLab(t)
	ca, stranger := newAuthority(l), newAuthority(l)
	certificate, key := ca.issue(l, "client")
	strangeCertificate, strangeKey := stranger.issue(l, "client")
	trusting := func(g gateway) lab {
		return g.lab.withEnv("TEMPORAL_TLS_CA="+ca.file, "TEMPORAL_TLS_SERVER_NAME="+gatewayName)
	}
	plain, secure := c.gateway(l, nil, apiKey), c.gateway(l, ca.serverTLS(l), apiKey)
	keyed, mutual := trusting(secure), trusting(c.gateway(l, ca.mutualTLS(l), ""))
	for _, m := range []struct {
		lab       lab
		args      []string
		status    int
		complaint string
	}{
		{keyed, []string{"--tls-ca", "absent.pem"}, 2, "--tls-ca: open absent.pem"},
		{keyed, []string{"--tls-ca", key}, 2, "holds no PEM certificate"},
		{keyed, []string{"--tls-cert", certificate}, 2, "give both"},
		{keyed, []string{"--tls-cert", certificate, "--tls-key", strangeKey}, 2, "does not match"},
		{keyed, []string{"--api-key-file", "absent.key"}, 2, "--api-key-file: open absent.key"},
		{keyed, []string{"--api-key-file", key}, 2, "expected the key alone"},
		{keyed.withEnv("TEMPORAL_TLS=perhaps"), nil, 2, "TEMPORAL_TLS: .* is not a value"},
		{keyed, []string{"--sse", "rot13"}, 2, "expected AES256 or aws:kms"},
		{keyed, []string{"--sse", "AES256", "--sse-kms-key", "k"}, 2, "goes with --sse aws:kms"},
		{keyed, []string{"--sse", "AES256"}, 2, "a folder is not encrypted"},
		{keyed, []string{"--tls-ca", stranger.file}, 1, "unknown authority; .*--tls-ca"},
		{keyed, []string{"--tls-server-name", "other.test"}, 1, "valid for temporal.test, not other.test.*--tls-server-name"},
		{keyed, nil, 1, "set TEMPORAL_API_KEY"},
		{keyed.withEnv("TEMPORAL_API_KEY=mistyped"), nil, 1, `refused the API key for namespace "default"`},
		{mutual, nil, 1, "requires a client certificate"},
		{mutual, []string{"--tls-cert", strangeCertificate, "--tls-key", strangeKey}, 1, "refused the client certificate"},
		{secure.lab, nil, 1, `requires TLS \(--tls\)`},
		{plain.lab.withEnv("TEMPORAL_TLS=true"), nil, 1, "does not speak TLS"},
		{plain.lab.withEnv("TEMPORAL_API_KEY=" + apiKey), nil, 1, "does not speak TLS"},
		{plain.lab.withEnv("TEMPORAL_API_KEY="+apiKey, "TEMPORAL_TLS=false"), nil, 2, "would travel in clear"},
	} {
		m.lab.start(append([]string{"worker"}, m.args...)...).fails(m.status, m.complaint)
	}
	if calls := plain.calls.Load(); calls > 0 {
		t.Errorf("%d calls were made in clear", calls)
	}
}

// A gateway stands before the Temporal server and demands what a secured frontend would.
type gateway struct {
	lab     lab // connects through it
	address string
	server  *grpc.Server
	calls   *atomic.Int32
}

// gateway speaks in clear if config is nil, and wants no API key if key is empty.
func (c cluster) gateway(l lab, config *tls.Config, key string) gateway {
	return c.gatewayAt(l, "127.0.0.1:0", config, key)
}

func (c cluster) gatewayAt(l lab, address string, config *tls.Config, key string) gateway {
	l.Helper()
	frontend, err := grpc.NewClient(c.address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	l.must(err)
	l.Cleanup(func() { _ = frontend.Close() })
	listener, err := net.Listen("tcp", address)
	l.must(err)
	g := gateway{address: listener.Addr().String(), calls: new(atomic.Int32)}
	g.lab = l.withEnv("TEMPORAL_ADDRESS="+g.address, "LESIONLAB_TASK_QUEUE="+l.Name())
	transport := insecure.NewCredentials()
	if config != nil {
		transport = credentials.NewTLS(config)
	}
	g.server = grpc.NewServer(grpc.Creds(transport), grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error {
		g.calls.Add(1)
		if err := authorise(stream.Context(), key); err != nil {
			return err
		}
		var request, response emptypb.Empty // which keeps every field as unknown
		if err := stream.RecvMsg(&request); err != nil {
			return err
		}
		method, _ := grpc.MethodFromServerStream(stream)
		headers, _ := metadata.FromIncomingContext(stream.Context())
		headers.Delete("authorization")
		if err := frontend.Invoke(metadata.NewOutgoingContext(stream.Context(), headers), method, &request, &response); err != nil {
			return err
		}
		return stream.SendMsg(&response)
	}))
	go func() { _ = g.server.Serve(listener) }() // it ends with Stop
	l.Cleanup(g.server.Stop)
	return g
}

// authorise wants the namespace beside the key on every call, and tactlessly quotes a wrong key.
func authorise(ctx context.Context, key string) error {
	given, namespace := metadata.ValueFromIncomingContext(ctx, "authorization"), metadata.ValueFromIncomingContext(ctx, "temporal-namespace")
	if key == "" || slices.Equal(given, []string{"Bearer " + key}) && slices.Equal(namespace, []string{"default"}) {
		return nil
	}
	return status.Errorf(codes.Unauthenticated, "%q is not valid for %q", given, namespace)
}

// An authority signs certificates. Its own is in a file.
type authority struct {
	tls.Certificate
	file string
}

func newAuthority(l lab) authority {
	file, key := authority{}.issue(l, "authority")
	pair, err := tls.LoadX509KeyPair(file, key)
	l.must(err)
	return authority{pair, file}
}

// issue writes a certificate and its key. The zero authority issues a self-signed one.
func (a authority) issue(l lab, name string) (certificateFile, keyFile string) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	l.must(err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, DNSNames: []string{name}, IsCA: a.Leaf == nil, BasicConstraintsValid: true,
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
	}
	if template.IsCA {
		a.Leaf, a.PrivateKey = template, key
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, a.Leaf, key.Public(), a.PrivateKey)
	l.must(err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	l.must(err)
	stem := l.TempDir() + "/" + name
	l.write(stem+".pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})))
	l.write(stem+".key", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})))
	return stem + ".pem", stem + ".key"
}

func (a authority) serverTLS(l lab) *tls.Config {
	pair, err := tls.LoadX509KeyPair(a.issue(l, gatewayName))
	l.must(err)
	return &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}
}

func (a authority) mutualTLS(l lab) *tls.Config {
	config := a.serverTLS(l)
	config.ClientAuth, config.ClientCAs = tls.RequireAndVerifyClientCert, x509.NewCertPool()
	config.ClientCAs.AddCert(a.Leaf)
	return config
}

// A kmsBucket is as much of S3 as a study needs, with a policy that denies writes under any other key.
type kmsBucket struct {
	sync.Mutex
	key     string
	objects map[string]string
	refused atomic.Int32
}

func (b *kmsBucket) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	const encryption = "X-Amz-Server-Side-Encryption"
	refuse := func(status int, code string) {
		http.Error(w, "<Error><Code>"+code+"</Code></Error>", status)
	}
	body, err := io.ReadAll(r.Body)
	b.Lock()
	defer b.Unlock()
	name := strings.TrimPrefix(r.URL.Path, "/bucket/")
	object, exists := b.objects[name]
	switch {
	case err != nil:
		refuse(http.StatusBadRequest, "IncompleteBody")
	case r.Method == http.MethodPut && (r.Header.Get(encryption) != "aws:kms" || r.Header.Get(encryption+"-Aws-Kms-Key-Id") != b.key):
		b.refused.Add(1)
		refuse(http.StatusForbidden, "AccessDenied")
	case r.Method == http.MethodPut:
		b.objects[name] = string(body)
		w.Header().Set(encryption, "aws:kms")
	case r.Method == http.MethodDelete:
		delete(b.objects, name)
	case r.URL.Query().Has("list-type"):
		fmt.Fprint(w, "<ListBucketResult>")
		for _, name := range slices.Sorted(maps.Keys(b.objects)) {
			if strings.HasPrefix(name, r.URL.Query().Get("prefix")) {
				fmt.Fprintf(w, "<Contents><Key>%s</Key><Size>%d</Size></Contents>", name, len(b.objects[name]))
			}
		}
		fmt.Fprint(w, "</ListBucketResult>")
	case exists:
		fmt.Fprint(w, object)
	default:
		refuse(http.StatusNotFound, "NoSuchKey")
	}
}
