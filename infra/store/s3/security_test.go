package s3

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/lesionlab/lesionlab/internal/testserver"
)

func writeFile(t *testing.T, content string) string {
	t.Helper()
	name := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

// printingProfile returns the variables for a profile whose credential_process prints a file.
func printingProfile(t *testing.T, file string) []string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("there is no cat")
	}
	return []string{"AWS_PROFILE=lab", "AWS_CONFIG_FILE=" + writeFile(t, "[profile lab]\ncredential_process = cat '"+file+"'\n")}
}

func TestCredentialChain(t *testing.T) {
	shared := "AWS_SHARED_CREDENTIALS_FILE=" + writeFile(t,
		"[default]\naws_access_key_id=from-file\naws_secret_access_key=x\n[lab]\naws_access_key_id=from-profile\naws_secret_access_key=x\n")
	for want, variables := range map[string][]string{
		"from-environment": {shared, "AWS_ACCESS_KEY_ID=from-environment", "AWS_SECRET_ACCESS_KEY=x"},
		"from-file":        {shared},
		"from-profile":     {shared, "AWS_PROFILE=lab"},
		"from-process":     printingProfile(t, writeFile(t, `{"Version": 1, "AccessKeyId": "from-process", "SecretAccessKey": "x"}`)),
	} {
		t.Run(want, func(t *testing.T) {
			signatures := make(chan string, 1)
			serve(t, func(_ http.ResponseWriter, r *http.Request) { signatures <- r.Header.Get("Authorization") })
			testserver.Setenv(t, append([]string{"AWS_ACCESS_KEY_ID=", "AWS_SECRET_ACCESS_KEY="}, variables...)...)
			if err := mustOpen(t, "s3://bucket", defaultStallTimeout).Put(t.Context(), "key"); err != nil {
				t.Fatal(err)
			}
			if got := <-signatures; !strings.Contains(got, "Credential="+want+"/") {
				t.Errorf("the request is signed %s", got)
			}
		})
	}
}

func TestBrokenCredentialProcessIsNotQuoted(t *testing.T) {
	serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a request was sent") })
	testserver.Setenv(t, "AWS_ACCESS_KEY_ID=", "AWS_SECRET_ACCESS_KEY=")
	testserver.Setenv(t, printingProfile(t, writeFile(t, `{"Version": 1, "SecretAccessKey": "hush-hush",`))...)
	err := probe(t, "s3://bucket")
	wantFailure(t, err, "credential_process gave no credentials", true)
	for ; err != nil; err = errors.Unwrap(err) {
		if strings.Contains(err.Error(), "hush-hush") {
			t.Errorf("a cause holds the secret: %v", err)
		}
	}
}

func TestRefusedEncryption(t *testing.T) {
	for _, c := range []struct {
		method     string
		status     int
		code, text string
		permanent  bool
	}{
		{"", 403, "AccessDenied", "needs --sse", true},
		{"aws:kms", 403, "AccessDenied", "with --sse aws:kms and any key", true},
		{"aws:kms", 400, "KMS.NotFoundException", "refused a write with --sse aws:kms (KMS.NotFoundException)", true},
		{"aws:kms", 400, "KMS.ThrottlingException", "HTTP 400", false},
		{"AES256", 501, "NotImplemented", "refused a write with --sse AES256", true},
		{"AES256", 200, "", "without confirming --sse AES256", true},
	} {
		t.Run(c.method+c.code, func(t *testing.T) {
			serve(t, func(w http.ResponseWriter, _ *http.Request) {
				w.WriteHeader(c.status)
				fmt.Fprintf(w, "<Error><Code>%s</Code></Error>", c.code)
			})
			encryption, err := ParseEncryption(c.method, "")
			if err != nil {
				t.Fatal(err)
			}
			wantFailure(t, mustOpen(t, "s3://bucket", defaultStallTimeout).Encrypted(encryption).Put(t.Context(), "key"), c.text, c.permanent)
		})
	}
}
