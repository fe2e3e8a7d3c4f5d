package e2e

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/lesionlab/lesionlab/activities"
	"github.com/lesionlab/lesionlab/internal/testserver"
)

// upload copies the lab's cohort to the bucket, and returns the URL of its folder.
func (c cluster) upload(l lab) string {
	l.Helper()
	env := map[string]string{}
	for _, pair := range c.s3.Env {
		key, value, _ := strings.Cut(pair, "=")
		env[key] = value
	}
	client := s3.New(s3.Options{
		BaseEndpoint: &c.s3.Endpoint, Region: env["AWS_REGION"], UsePathStyle: true,
		Credentials: credentials.NewStaticCredentialsProvider(env["AWS_ACCESS_KEY_ID"], env["AWS_SECRET_ACCESS_KEY"], ""),
	})
	for name, content := range l.files(".") {
		_, err := client.PutObject(l.Context(), &s3.PutObjectInput{Bucket: &c.s3.Bucket, Key: new(l.Name() + "-data/" + name), Body: strings.NewReader(content)})
		l.must(err)
	}
	return "s3://" + c.s3.Bucket + "/" + l.Name() + "-data"
}

func (c cluster) aCohortOnS3GivesTheLocalResults(t *testing.T) {
	l := newCohortLab(t, 8).withEnv(c.s3.Env...)
	manifest := c.upload(l) + "/cohort.csv"
	l.wantSameResults(l.run("cohort.yaml", "--set", "task.data.cohort="+manifest), l.fresh("cohort.yaml"))
	if said := l.start("check", manifest).succeeds(); !strings.Contains(said, "Usable: 8 of 8 recordings") {
		t.Errorf("check says:\n%s", said)
	}
	l.start("check", manifest+".absent").fails(2, "does not exist")
}

func (c cluster) anOutageExcludesNobody(t *testing.T) {
	l := newCohortLab(t, 8)
	l.write("events.tsv", "onset\tduration\ttrial_type\n1\t0\ttone\n")
	l.edit("cohort.csv", "path,subject,group", "path,subject,group,events")
	l.write("cohort.csv", regexp.MustCompile(`(?m)(typical|slowed)$`).ReplaceAllString(l.read("cohort.csv"), "$1,events.tsv"))
	folder := c.upload(l)
	l.write("local.csv", strings.ReplaceAll(l.read("cohort.csv"), "\np", "\n"+folder+"/p"))
	server, err := url.Parse(c.s3.Endpoint)
	l.must(err)
	for _, outage := range []struct{ manifest, method, file string }{
		{folder + "/cohort.csv", http.MethodGet, "p3.edf"},
		{folder + "/cohort.csv", http.MethodHead, "p3.edf"},
		{folder + "/cohort.csv", http.MethodGet, "events.tsv"},
		{folder + "/cohort.csv", http.MethodGet, "cohort.csv"},
		{"local.csv", http.MethodGet, "p3.edf"},
	} {
		proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == outage.method && strings.HasSuffix(r.URL.Path, outage.file) {
				w.WriteHeader(http.StatusServiceUnavailable)
			} else {
				httputil.NewSingleHostReverseProxy(server).ServeHTTP(w, r)
			}
		}))
		t.Cleanup(proxy.Close)
		t.Run(outage.method+"-"+outage.file, func(t *testing.T) {
			t.Parallel()
			failing := l.withEnv(testserver.AWSEnv(proxy.URL)...)
			failing.T = t
			failing.startRun("cohort.yaml", "--set", "task.data.cohort="+outage.manifest, "--set", "task.data.allow_exclusions=true").fails(1, outage.file+".*503")
		})
	}
}

func (c cluster) subjectsStayOutOfHistoriesAndLogs(t *testing.T) {
	local := newCohortLab(t, 8)
	noisy := restOf(2) // so that a worker has a recording to complain of
	for i := range noisy.Samples[3] {
		noisy.Samples[3][i] *= 100
	}
	local.writeEDF("MRN-7002.edf", noisy)
	local.edit("cohort.csv", "p2.edf", "MRN-7002.edf")
	local.edit("cohort.yaml", "label: group", "label: group, preprocess: {reject_uv: 300}")
	l, worker := c.join(local), c.startWorker(t, "--verbose")
	refused := l.startRun("cohort.yaml")
	if refused.exits(2); !strings.Contains(refused.String(), "MRN-7002.edf: gives no sample") {
		t.Errorf("the run does not name the recording:\n%s", refused)
	}
	const allowed = "--set=task.data.allow_exclusions=true"
	l.wantSameResults(l.run("cohort.yaml", allowed), local.fresh("cohort.yaml", allowed))
	worker.interrupt().succeeds()
	for place, text := range map[string]string{"the worker's log": worker.String(), "a history": c.histories(l, activities.WriteReport, "gives no sample")} {
		if found := regexp.MustCompile(`.{0,80}(MRN-|p\d\.edf).{0,80}`).FindString(text); found != "" {
			t.Errorf("%s holds %s", place, found)
		}
	}
}
