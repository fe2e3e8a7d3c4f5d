package study

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strconv"

	"github.com/lesionlab/lesionlab/models/dataset"
	"github.com/lesionlab/lesionlab/models/family"
)

// Digest returns the SHA-256 of content in hexadecimal.
func Digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// Key returns where the store keeps an object of one kind with this digest.
func Key(kind, digest string) string { return kind + "/" + digest[:2] + "/" + digest }

// InputKey returns where the store keeps a decoded input.
func InputKey(digest string) string { return Key("inputs", digest) }

// hash digests everything that determines an object.
func hash(parts ...any) string {
	encoded, err := json.Marshal(parts)
	if err != nil {
		panic(err) // settings hold only finite numbers, text and lists of them
	}
	return Digest(encoded)
}

// Piece is a stored run of replicates from the start of a block. Pieces of one block differ
// only in length, so a longer study can build on a shorter one's.
type Piece struct {
	Prefix     string
	Replicates family.Span
}

// Key returns where the store keeps the piece.
func (p Piece) Key() string { return p.Prefix + strconv.Itoa(p.Replicates.Len()) }

func newPiece(kind, identity string, replicates family.Span) Piece {
	return Piece{Key(kind, hash(identity, replicates.First)) + ".", replicates}
}

// Preparation is one block of the stage that prepares inputs.
type Preparation struct {
	// From is the key of the decoded input, and Key that of the prepared one.
	From, Key string
	Recipe    dataset.Recipe
}

// Preparations returns the preparation of each of the variant's inputs.
func (v *Variant) Preparations() []Preparation {
	var preparations []Preparation
	for i, input := range v.Design.Inputs() {
		key := Key("prepared", hash(dataset.Revision, v.Inputs[i], input.Recipe))
		preparations = append(preparations, Preparation{InputKey(v.Inputs[i]), key, input.Recipe})
	}
	return preparations
}

// tables returns the variant's prepared inputs.
func (v *Variant) tables(prepared map[string]*dataset.Table) (inputs []*dataset.Table) {
	for _, preparation := range v.Preparations() {
		inputs = append(inputs, prepared[preparation.Key])
	}
	return inputs
}

// Preparations returns those of all variants, each once.
func (s *Study) Preparations() []Preparation {
	var distinct []Preparation
	seen := map[string]bool{}
	for _, variant := range s.Variants {
		for _, preparation := range variant.Preparations() {
			if !seen[preparation.Key] {
				seen[preparation.Key], distinct = true, append(distinct, preparation)
			}
		}
	}
	return distinct
}
