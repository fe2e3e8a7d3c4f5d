package cohorts

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/aws/aws-sdk-go-v2/config"
	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/lesionlab/lesionlab/infra/files"
	"github.com/lesionlab/lesionlab/infra/store/s3"
	"github.com/lesionlab/lesionlab/internal/testserver"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestSeaweedFS(t *testing.T) {
	server := testserver.S3(t)
	testserver.Setenv(t, server.Env...)
	client := awss3.NewFromConfig(must(config.LoadDefaultConfig(t.Context())), func(o *awss3.Options) { o.UsePathStyle = true })
	put := func(key, content string) {
		must(client.PutObject(t.Context(), &awss3.PutObjectInput{Bucket: &server.Bucket, Key: &key, Body: strings.NewReader(content)}))
	}
	var requests atomic.Int64
	forward := httputil.NewSingleHostReverseProxy(must(url.Parse(server.Endpoint)))
	counter := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		forward.ServeHTTP(w, r)
	}))
	defer counter.Close()
	testserver.Setenv(t, testserver.AWSEnv(counter.URL)...)
	at := func(key string) files.Path {
		requests.Store(0)
		return must(files.Resolve(t.Context(), files.Local("."), "s3://"+server.Bucket+"/"+key))
	}
	atMost := func(t *testing.T, most int64) {
		if t.Log(requests.Load(), "requests"); requests.Load() > most {
			t.Errorf("want at most %d", most)
		}
	}

	t.Run("file system", func(t *testing.T) {
		for key, content := range map[string]string{"fs/a b+é.txt": "text", "fs/empty": "", "fs/deep/er/c": "c", "fs/marked/": ""} {
			put(key, content)
		}
		bucket := must(s3.OpenBucket(t.Context(), server.Bucket))
		if err := fstest.TestFS(bucket, "fs/a b+é.txt", "fs/empty", "fs/deep/er/c"); err != nil {
			t.Error(err)
		}
		equal(t, must(at("fs/deep").Stat()).IsDir(), true)
		equal(t, string(must(at("fs/a b+é.txt").ReadAll(10))), "text")
		_, err := at("fs/dee").Stat()
		equal(t, errors.Is(err, fs.ErrNotExist), true)
		_, err = must(files.Resolve(t.Context(), at(""), "s3://no-such-bucket/a")).Stat()
		equal(t, strings.Contains(fmt.Sprint(err), "does not exist"), true)
	})

	t.Run("scans", func(t *testing.T) {
		const size, piece = 16 << 20, 4096
		content := make([]byte, size)
		must(rand.NewChaCha8([32]byte{}).Read(content))
		put("large", string(content))
		for channels, most := range map[int]int64{1: 10, 8: 50} {
			file, got := must(at("large").Open()), make([]byte, size)
			for offset := 0; offset < size/channels; offset += piece {
				for start := offset; start < size; start += size / channels {
					must(file.ReadAt(got[start:start+piece], int64(start)))
				}
			}
			equal(t, bytes.Equal(got, content), true)
			atMost(t, most)
		}
		file := must(at("large").Open())
		must(file.Read(make([]byte, piece)))
		put("large", "x"+string(content[:size/16]))
		_, err := io.Copy(io.Discard, file)
		equal(t, strings.Contains(fmt.Sprint(err), "changed while"), true)
	})

	t.Run("cohorts", func(t *testing.T) {
		const subjects = 350 // more keys than one page of a listing holds
		participants := "participant_id\tgroup\n"
		for i := range subjects {
			participants += fmt.Sprintf("sub-%d\tA\n", i)
		}
		put("bids/participants.tsv", participants)
		concurrently(subjects, func(i int) {
			stem := fmt.Sprintf("bids/sub-%d/eeg/sub-%d_eeg", i, i)
			put(stem+".set", "")
			put(stem+".fdt", "")
			put(stem+".json", fmt.Sprintf(`{"SamplingFrequency": %d}`, 100+i))
		})
		cohort := mustList(t, at("bids"), Selection{})
		wantProblems(t, cohort)
		equal(t, len(cohort.Members), subjects)
		for i, member := range cohort.Members {
			equal(t, member.Rate, float64(100+i))
		}
		atMost(t, subjects+6)

		put("m.csv", "path,subject\nbids/sub-1/eeg/sub-1_eeg.set,1\n/data/a.edf,2\n")
		equal(t, IsManifest(at("m.csv")), true)
		wantProblems(t, mustList(t, at("m.csv"), Selection{}), "fatal s3://"+server.Bucket+"/m.csv:3: /data/a.edf is a local path")
	})
}
