package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Limits on a document once its aliases are expanded.
const (
	maxValues = 1_000_000
	maxDepth  = 32
)

// Document is a parsed YAML file that remembers where each value came from.
type Document struct {
	name string
	root *yaml.Node
}

// Value is a part of a Document.
type Value struct{ node *yaml.Node }

// Entry is a key of a mapping with its items: a list's, or a lone value.
type Entry struct {
	Key   string
	Items []Value
}

// Parse reads text, calling it name in messages.
func Parse(name string, text []byte) (*Document, error) {
	root, err := parse(text)
	if err != nil {
		if parts := yamlError.FindStringSubmatch(err.Error()); parts != nil {
			return nil, fmt.Errorf("%s:%s: not valid YAML: %s%s", name, parts[1], parts[2], likelyCause(text))
		}
		return nil, fmt.Errorf("%s: %w%s", name, err, likelyCause(text))
	}
	if root.Kind != yaml.MappingNode {
		return nil, fmt.Errorf("%s:%d: expected a study, with keys such as model and task", name, max(root.Line, 1))
	}
	return &Document{name, root}, nil
}

// likelyCause names what copying from a web page or a word processor tends to leave behind.
func likelyCause(text []byte) string {
	for number, line := range strings.Split(string(text), "\n") {
		switch line, _, _ = strings.Cut(line, "#"); {
		case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
			return fmt.Sprintf("; line %d is indented with a tab, and needs spaces", number+1)
		case strings.Contains(line, "\u00a0"):
			return fmt.Sprintf("; line %d has a non-breaking space, and needs an ordinary one", number+1)
		case strings.HasPrefix(line, "```"):
			return fmt.Sprintf("; line %d is a Markdown fence, which is not part of a study", number+1)
		}
	}
	return ""
}

var yamlError = regexp.MustCompile(`^yaml: line (\d+): (.*)`)

func parse(text []byte) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var first, second yaml.Node
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}, nil
	} else if err != nil {
		return nil, err
	}
	if err := decoder.Decode(&second); err == nil && !isNull(second.Content[0]) {
		return nil, fmt.Errorf("a second YAML document starts at line %d; a file holds one study", second.Line)
	} else if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	budget := maxValues
	return expand(first.Content[0], 0, &budget)
}

// expand copies a node with its aliases replaced, so that changing one place changes no other.
func expand(node *yaml.Node, depth int, budget *int) (*yaml.Node, error) {
	if *budget--; *budget < 0 || depth > maxDepth {
		return nil, fmt.Errorf("more than %d values or %d levels of nesting", maxValues, maxDepth)
	}
	if node.Kind == yaml.AliasNode {
		return expand(node.Alias, depth+1, budget)
	}
	copied := *node
	copied.Content = make([]*yaml.Node, len(node.Content))
	for i, child := range node.Content {
		var err error
		if copied.Content[i], err = expand(child, depth+1, budget); err != nil {
			return nil, err
		}
	}
	return &copied, nil
}

// ParseValue reads a value given outside the file. Messages attribute it to --set.
func ParseValue(text string) (Value, error) {
	node, err := parse([]byte(text))
	if err != nil {
		return Value{}, err
	}
	forgetLines(node)
	return Value{node}, nil
}

func forgetLines(node *yaml.Node) {
	node.Line = 0
	for _, child := range node.Content {
		forgetLines(child)
	}
}

// String spells the value on one line.
func (v Value) String() string {
	parts := make([]string, len(v.node.Content))
	for i, child := range v.node.Content {
		parts[i] = Value{child}.String()
	}
	switch v.node.Kind {
	case yaml.SequenceNode:
		return "[" + strings.Join(parts, ",") + "]"
	case yaml.MappingNode:
		var pairs []string
		for i := 0; i < len(parts); i += 2 {
			pairs = append(pairs, parts[i]+":"+parts[i+1])
		}
		return "{" + strings.Join(pairs, ",") + "}"
	default:
		return v.node.Value
	}
}

// Text returns the lone value at key, or "" when there is none.
func (d *Document) Text(key string) string {
	if node, _, whole := d.find(key); whole && !isNull(node) {
		return node.Value
	}
	return ""
}

// Entries returns the mapping at key in the order written, or nothing when the key is absent.
func (d *Document) Entries(key string) ([]Entry, error) {
	node, _, whole := d.find(key)
	if !whole || isNull(node) {
		return nil, nil
	}
	if node.Kind != yaml.MappingNode {
		return nil, Problemf(key, "expected keys and values, found %s", describe(node))
	}
	var entries []Entry
	for i := 0; i < len(node.Content); i += 2 {
		entry := Entry{Key: node.Content[i].Value}
		for _, item := range items(node.Content[i+1]) {
			entry.Items = append(entry.Items, Value{item})
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// With returns a document in which key holds value. Any further names are keys below that one,
// taken whole even if they contain dots. The receiver is unchanged.
func (d *Document) With(value Value, key string, below ...string) (*Document, error) {
	root, err := replace(d.root, append(split(key), below...), value.node)
	return &Document{d.name, root}, Under(key, err)
}

// Without returns a document in which a top-level section lacks these keys. The receiver is unchanged.
func (d *Document) Without(section string, keys ...string) (*Document, error) {
	node, _, whole := d.find(section)
	if !whole || node.Kind != yaml.MappingNode {
		return d, nil
	}
	kept := *node
	kept.Content = nil
	for pair := range slices.Chunk(node.Content, 2) {
		if !slices.Contains(keys, pair[0].Value) {
			kept.Content = append(kept.Content, pair...)
		}
	}
	return d.With(Value{&kept}, section)
}

func replace(node *yaml.Node, path []string, value *yaml.Node) (*yaml.Node, error) {
	if len(path) == 0 {
		return value, nil
	}
	if len(path) > maxDepth {
		return nil, fmt.Errorf("more than %d levels of nesting", maxDepth)
	}
	if node == nil || node.Kind == yaml.ScalarNode {
		node = &yaml.Node{Kind: yaml.MappingNode, Line: value.Line}
	}
	copied := *node
	copied.Content = append([]*yaml.Node(nil), node.Content...)
	index, used := child(node, path)
	if index < 0 {
		if node.Kind == yaml.SequenceNode {
			return nil, fmt.Errorf("%q is not an item of this list, whose %d items are numbered from 0", path[0], len(node.Content))
		}
		copied.Content = append(copied.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: path[0], Line: value.Line}, nil)
		index, used = len(copied.Content)-1, 1
	}
	old := copied.Content[index]
	replaced, err := replace(old, path[used:], value)
	if err != nil {
		return nil, err
	}
	if node.Kind == yaml.MappingNode && old != nil && old.Line != replaced.Line {
		key := *copied.Content[index-1]
		key.Line = replaced.Line // messages should point to where the new value was given
		copied.Content[index-1] = &key
	}
	copied.Content[index] = replaced
	return &copied, nil
}

// Locate turns a Problem into an error that starts with its file and line. That error is no
// longer a Problem, so it is never located twice.
func (d *Document) Locate(err error) error {
	if err == nil {
		return nil
	}
	problem, ok := errors.AsType[*Problem](err)
	if !ok {
		return err
	}
	if _, line, _ := d.find(problem.Key); line > 0 {
		return fmt.Errorf("%s:%d: %s", d.name, line, problem.Error())
	}
	return fmt.Errorf("--set %s", problem.Error())
}

// find follows key as far as the document goes, and reports whether that was all the way.
func (d *Document) find(key string) (node *yaml.Node, line int, whole bool) {
	node, line = d.root, d.root.Line
	for path := split(key); len(path) > 0; {
		index, used := child(node, path)
		if index < 0 {
			return node, line, false
		}
		parent := node
		node, line, path = node.Content[index], node.Content[index].Line, path[used:]
		if parent.Kind == yaml.MappingNode {
			line = parent.Content[index-1].Line // a value may start well below its key
		}
	}
	return node, line, true
}

// child returns the index in node.Content that path leads to, or -1, and how many of its parts
// that took: the keys of a sweep hold dots themselves.
func child(node *yaml.Node, path []string) (index, used int) {
	if node.Kind == yaml.SequenceNode {
		if index, err := strconv.Atoi(path[0]); err == nil && index >= 0 && index < len(node.Content) {
			return index, 1
		}
		return -1, 0
	}
	for used = len(path); used > 0; used-- {
		key := strings.Join(path[:used], ".")
		for i := len(node.Content) - 2; i >= 0; i -= 2 {
			if node.Content[i].Value == key {
				return i + 1, used
			}
		}
	}
	return -1, 0
}

// SameKey reports whether two spellings name one key.
func SameKey(a, b string) bool { return slices.Equal(split(a), split(b)) }

// split accepts both "damage.0.levels" and "damage[0].levels".
func split(key string) []string {
	return strings.FieldsFunc(key, func(r rune) bool { return r == '.' || r == '[' || r == ']' })
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

// items lets a lone value stand for a list of one.
func items(node *yaml.Node) []*yaml.Node {
	if node.Kind == yaml.SequenceNode {
		return node.Content
	}
	return []*yaml.Node{node}
}

func describe(node *yaml.Node) string {
	switch {
	case node.Kind == yaml.SequenceNode:
		return "a list"
	case node.Kind == yaml.MappingNode:
		return "keys and values"
	case isNull(node):
		return "nothing"
	default:
		return fmt.Sprintf("%.60q", node.Value)
	}
}
