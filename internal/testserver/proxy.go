package testserver

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"
)

// A Mishap is what a proxy does to one request.
type Mishap int

// A cut leaves half of a body and closes the connection.
const (
	NoMishap    Mishap = iota
	Refusal            // HTTP 500, and the server never sees the request
	Throttling         // the same with HTTP 503
	CutUpload          // of the request, on its way to the server
	CutDownload        // of the response
	LostAnswer         // the server acts, and the connection closes
)

// Proxy starts a proxy of the server and returns its URL. Before it passes on a request it asks
// decide, which delays the request by taking its time. A server that is down closes the connection.
func (s S3Server) Proxy(t testing.TB, decide func(*http.Request) Mishap) string {
	t.Helper()
	transport := &http.Transport{DisableCompression: true}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body) // only then does the request's context end with its sender
		abortOn(err)
		mishap := decide(r)
		switch mishap {
		case Refusal:
			w.WriteHeader(http.StatusInternalServerError)
			return
		case Throttling:
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		case NoMishap, CutUpload, CutDownload, LostAnswer:
		}
		passed := r.Clone(r.Context()) // with its Host, which is signed
		passed.RequestURI, passed.URL.Scheme, passed.URL.Host, passed.Body = "", "http", strings.TrimPrefix(s.Endpoint, "http://"), nil
		if len(body) > 0 {
			passed.Body = io.NopCloser(upload(body, mishap))
		}
		response, err := transport.RoundTrip(passed)
		abortOn(err)
		defer response.Body.Close()
		relay(w, response, mishap)
	}))
	t.Cleanup(func() {
		proxy.CloseClientConnections()
		proxy.Close()
		transport.CloseIdleConnections()
	})
	return proxy.URL
}

func upload(body []byte, mishap Mishap) io.Reader {
	if mishap == CutUpload {
		return io.MultiReader(bytes.NewReader(body[:len(body)/2]), iotest.ErrReader(io.ErrUnexpectedEOF))
	}
	return bytes.NewReader(body)
}

func relay(w http.ResponseWriter, response *http.Response, mishap Mishap) {
	body, err := io.ReadAll(response.Body)
	if err != nil || mishap == LostAnswer {
		panic(http.ErrAbortHandler)
	}
	maps.Copy(w.Header(), response.Header)
	w.WriteHeader(response.StatusCode)
	if mishap == CutDownload {
		_, _ = w.Write(body[:len(body)/2])
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	}
	_, _ = w.Write(body) // the client may have gone
}

func abortOn(err error) {
	if err != nil {
		panic(http.ErrAbortHandler)
	}
}
