package s3

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go"
)

// Encryption is what the service is asked to apply to each object. The zero value leaves it to the bucket.
type Encryption struct {
	method types.ServerSideEncryption
	kmsKey *string
}

// ParseEncryption takes AES256, aws:kms or nothing, and an optional KMS key, which implies aws:kms.
func ParseEncryption(method, kmsKey string) (Encryption, error) {
	switch method := types.ServerSideEncryption(method); {
	case method != "" && method != types.ServerSideEncryptionAes256 && method != types.ServerSideEncryptionAwsKms:
		return Encryption{}, fmt.Errorf("--sse %s: expected AES256 or aws:kms", method)
	case kmsKey == "":
		return Encryption{method: method}, nil
	case method == types.ServerSideEncryptionAes256:
		return Encryption{}, errors.New("--sse-kms-key goes with --sse aws:kms, not AES256")
	}
	return Encryption{types.ServerSideEncryptionAwsKms, &kmsKey}, nil
}

// Encrypted returns a backend that asks for this encryption on every write.
func (b Backend) Encrypted(encryption Encryption) *Backend {
	b.encryption = encryption
	return &b
}

// confirmEncryption catches a service that ignores the request instead of refusing it.
func (b *Backend) confirmEncryption(response *awss3.PutObjectOutput) error {
	if b.encryption.method == "" || response.ServerSideEncryption == b.encryption.method {
		return nil
	}
	return permanent(nil, "%s took an object without confirming --sse %s; it may not support server-side encryption",
		b.endpoint(), b.encryption.method)
}

// explainWrite adds the part that encryption may have in a refusal.
func (b *Backend) explainWrite(err error) error {
	refusal, refused := errors.AsType[smithy.APIError](err)
	if !refused {
		return b.explain(err)
	}
	code, method := refusal.ErrorCode(), b.encryption.method
	switch {
	case code == "AccessDenied" && method == "":
		return permanent(err, "%v; a bucket that demands encryption needs --sse", b.explain(err))
	case code == "AccessDenied":
		return permanent(err, "%v, with --sse %s and any key that it uses", b.explain(err), method)
	case method == "", worthRetrying(statusOf(err), code):
	case strings.HasPrefix(code, "KMS"), code == "InvalidArgument", code == "InvalidRequest", statusOf(err) == http.StatusNotImplemented:
		return permanent(err, "%s refused a write with --sse %s (%s)", b.endpoint(), method, code)
	}
	return b.explain(err)
}
