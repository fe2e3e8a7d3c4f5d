package s3

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lesionlab/lesionlab/infra/store"
	"github.com/lesionlab/lesionlab/infra/store/storetest"
	"github.com/lesionlab/lesionlab/internal/testserver"
)

func mustOpen(t *testing.T, url string, stallTimeout time.Duration) *Backend {
	t.Helper()
	b, err := newBackend(t.Context(), url, stallTimeout)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func probe(t *testing.T, url string) error {
	t.Helper()
	return store.New(mustOpen(t, url, defaultStallTimeout)).Probe(t.Context())
}

func wantFailure(t *testing.T, err error, text string, permanent bool) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got %v, want an error with %q", err, text)
	}
	if strings.Contains(err.Error(), "\n") || strings.Contains(err.Error(), "operation error") {
		t.Errorf("%q is not one plain line", err)
	}
	if store.Permanent(err) != permanent {
		t.Errorf("%q: permanent is %v", err, !permanent)
	}
	t.Log(err)
}

func serve(t *testing.T, handler http.HandlerFunc) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	testserver.Setenv(t, testserver.AWSEnv(server.URL)...)
}

func TestSeaweedFS(t *testing.T) {
	server := testserver.S3(t)
	testserver.Setenv(t, server.Env...)
	url := "s3://" + server.Bucket

	storetest.Run(t, func(t *testing.T) store.Backend {
		return mustOpen(t, url+"/My studies/"+path.Base(t.Name()), defaultStallTimeout)
	})
	for _, unset := range []string{"AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3", "AWS_REGION"} {
		t.Run("Without_"+unset, func(t *testing.T) {
			t.Setenv(unset, "") // restores it afterwards
			if err := os.Unsetenv(unset); err != nil {
				t.Fatal(err)
			}
			b := mustOpen(t, url, defaultStallTimeout)
			if b.endpoint() != server.Endpoint {
				t.Fatalf("the endpoint is %s, want %s", b.endpoint(), server.Endpoint)
			}
			if err := store.New(b).Probe(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
	t.Run("Encrypted", func(t *testing.T) {
		if err := store.New(mustOpen(t, url, defaultStallTimeout).Encrypted(Encryption{method: "AES256"})).Probe(t.Context()); err != nil {
			t.Error(err)
		}
	})
	t.Run("MissingBucket", func(t *testing.T) {
		wantFailure(t, probe(t, "s3://missing/prefix"), "bucket missing does not exist", true)
	})
	for _, variable := range []string{"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"} {
		t.Run("Wrong_"+variable, func(t *testing.T) {
			t.Setenv(variable, "wrong")
			wantFailure(t, probe(t, url), "rejected the credentials", true)
		})
	}
}

func TestMissingCredentials(t *testing.T) {
	serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a request was sent") })
	testserver.Setenv(t, "AWS_ACCESS_KEY_ID=", "AWS_SECRET_ACCESS_KEY=")
	wantFailure(t, probe(t, "s3://bucket"), "no usable AWS credentials", true)
}

func TestRefusedEndpoint(t *testing.T) {
	endpoint := "http://" + testserver.Refused(t)
	testserver.Setenv(t, testserver.AWSEnv(endpoint)...)
	wantFailure(t, probe(t, "s3://bucket"), "store s3://bucket: cannot open: cannot reach "+endpoint, false)
}

func TestSilentEndpoint(t *testing.T) {
	testserver.Setenv(t, testserver.AWSEnv("http://"+testserver.Silent(t))...)
	wantFailure(t, probe(t, "s3://bucket"), "did not answer in time", false)

	// Without a deadline, and with more than the kernel will buffer.
	err := mustOpen(t, "s3://bucket", 50*time.Millisecond).Put(t.Context(), "key", make([]byte, 32<<20))
	wantFailure(t, err, "did not answer in time", false)
}

func TestStalledDownload(t *testing.T) {
	serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", "100")
		fmt.Fprint(w, "the start")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	_, err := mustOpen(t, "s3://bucket", 50*time.Millisecond).Get(t.Context(), "key")
	wantFailure(t, err, "did not answer in time", false)
}

func TestARefusalThatBreaksOffIsWorthRetrying(t *testing.T) {
	for _, status := range []int{http.StatusNotFound, http.StatusForbidden, http.StatusBadRequest} {
		for text, stalls := range map[string]bool{"closed the connection early": false, "did not answer in time": true} {
			serve(t, func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Content-Length", "100")
				w.WriteHeader(status)
				_, _ = w.Write([]byte("<Error><Code>"))
				if _ = http.NewResponseController(w).Flush(); stalls {
					<-r.Context().Done()
				}
			})
			_, err := mustOpen(t, "s3://bucket", 200*time.Millisecond).Get(t.Context(), "key")
			wantFailure(t, err, text, false)
		}
	}
}

func TestRetriedUploadIsWhole(t *testing.T) {
	var attempts atomic.Int32
	serve(t, func(w http.ResponseWriter, r *http.Request) {
		if body, err := io.ReadAll(r.Body); err != nil || string(body) != "two parts" {
			t.Errorf("received %q, %v", body, err)
		}
		if attempts.Add(1) == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	err := mustOpen(t, "s3://bucket", defaultStallTimeout).Put(t.Context(), "key", []byte("two "), []byte("parts"))
	if err != nil || attempts.Load() != 2 {
		t.Errorf("Put: %v after %d attempts, want success after 2", err, attempts.Load())
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		status     int
		code, text string
		permanent  bool
	}{
		{403, "AccessDenied", "denied access", true},
		{301, "PermanentRedirect", "set AWS_REGION", true},
		{507, "XMinioStorageFull", "HTTP 507 (XMinioStorageFull)", true},
		{503, "SlowDown", "HTTP 503 (SlowDown)", false},
	} {
		t.Run(c.code, func(t *testing.T) {
			serve(t, func(w http.ResponseWriter, _ *http.Request) {
				w.WriteHeader(c.status)
				fmt.Fprintf(w, "<Error><Code>%s</Code></Error>", c.code)
			})
			wantFailure(t, probe(t, "s3://bucket"), c.text, c.permanent)
		})
	}
}

func TestURLs(t *testing.T) {
	testserver.Setenv(t, testserver.AWSEnv("http://"+testserver.Refused(t))...)
	for url, want := range map[string]string{"s3://b": "s3://b", "s3://b/": "s3://b", "s3://b/x//y/": "s3://b/x/y"} {
		if got := mustOpen(t, url, defaultStallTimeout).Location(); got != want {
			t.Errorf("%s has location %s, want %s", url, got, want)
		}
	}
	for _, url := range []string{"s3://", "s3:///x", "s3:/b", "s3://b/../x", "s3://key:secret@b", "s3://b?region=x"} {
		if _, err := New(t.Context(), url); !errors.Is(err, ErrURL) {
			t.Errorf("New(%q): %v, want ErrURL", url, err)
		}
	}
}
