package testserver

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// SecretKey is the one in [AWSEnv], for tests that look where it must not be.
const SecretKey = "test-secret-key"

const (
	accessKey = "test-access-key"
	region    = "us-east-1"
	bucket    = "lesionlab-test"
)

// An S3Server is a running SeaweedFS.
type S3Server struct {
	Endpoint string   // a URL
	Bucket   string   // exists and is empty
	Env      []string // see [AWSEnv]
	Process  *Process
}

// S3 starts SeaweedFS, which takes about 20 s: share one among subtests.
func S3(t testing.TB) S3Server {
	t.Helper()
	var endpoint string
	process := serve(t, "weed", "seaweedfs", func(dir string) launch {
		args := []string{
			"server", "-ip=" + loopback, "-ip.bind=" + loopback, "-dir=" + dir,
			"-master.telemetry=false", "-master.volumeSizeLimitMB=64", "-volume.max=50", "-volume.minFreeSpace=0",
			"-s3", "-s3.port.iceberg=0",
			"-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock",
		}
		parts := []string{"s3", "master", "volume", "filer"}
		ports := freePorts(t, 2*len(parts))
		for i, part := range parts {
			args = append(args, "-"+part+".port="+ports[2*i], "-"+part+".port.grpc="+ports[2*i+1])
		}
		t.Cleanup(func() { removeSockets(ports) })
		endpoint = "http://" + net.JoinHostPort(loopback, ports[0])
		return launch{
			args:  args,
			env:   AWSEnv(endpoint),
			ready: func(ctx context.Context) error { return prepareBucket(ctx, endpoint) },
		}
	})
	return S3Server{Endpoint: endpoint, Bucket: bucket, Env: AWSEnv(endpoint), Process: process}
}

// AWSEnv returns KEY=VALUE pairs that point the AWS SDK at endpoint, with
// static credentials, and override any of the user's own AWS settings.
func AWSEnv(endpoint string) []string {
	return []string{
		"AWS_ACCESS_KEY_ID=" + accessKey,
		"AWS_SECRET_ACCESS_KEY=" + SecretKey,
		"AWS_REGION=" + region,
		"AWS_ENDPOINT_URL=" + endpoint,
		"AWS_ENDPOINT_URL_S3=" + endpoint,
		"AWS_EC2_METADATA_DISABLED=true",
		"AWS_CONFIG_FILE=" + os.DevNull,
		"AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
		"AWS_PROFILE=",
		"AWS_DEFAULT_PROFILE=",
		"AWS_SESSION_TOKEN=",
		"AWS_WEB_IDENTITY_TOKEN_FILE=",
		"AWS_CONTAINER_CREDENTIALS_FULL_URI=",
		"AWS_CONTAINER_CREDENTIALS_RELATIVE_URI=",
		"AWS_IGNORE_CONFIGURED_ENDPOINT_URLS=false",
	}
}

// Setenv sets KEY=VALUE pairs in this process until the test ends.
func Setenv(t testing.TB, pairs ...string) {
	t.Helper()
	for _, pair := range pairs {
		key, value, _ := strings.Cut(pair, "=")
		t.Setenv(key, value)
	}
}

// removeSockets removes the files that a killed SeaweedFS leaves in /tmp.
func removeSockets(ports []string) {
	for _, port := range ports {
		sockets, _ := filepath.Glob("/tmp/seaweedfs-*-grpc-" + port + ".sock") // the pattern is valid
		for _, socket := range sockets {
			_ = os.Remove(socket)
		}
	}
}

func prepareBucket(ctx context.Context, endpoint string) error {
	client := s3.New(s3.Options{
		BaseEndpoint: &endpoint,
		Region:       region,
		Credentials:  credentials.NewStaticCredentialsProvider(accessKey, SecretKey, ""),
		UsePathStyle: true,
		Retryer:      aws.NopRetryer{},
	})
	if _, err := client.HeadBucket(ctx, &s3.HeadBucketInput{Bucket: new(bucket)}); err != nil {
		if _, err := client.CreateBucket(ctx, &s3.CreateBucketInput{Bucket: new(bucket)}); err != nil {
			return err
		}
	}
	// A new SeaweedFS takes one write, then holds the next while it warms up
	// for 15 s, which is long enough to fail a store's probe.
	key := new("warm-up")
	for range 2 {
		if _, err := client.PutObject(ctx, &s3.PutObjectInput{Bucket: new(bucket), Key: key, Body: strings.NewReader("x")}); err != nil {
			return err
		}
	}
	_, err := client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: new(bucket), Key: key})
	return err
}
