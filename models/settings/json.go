package settings

import (
	"encoding/json"

	"go.yaml.in/yaml/v3"
)

// JSON spells the document as it was written, with no defaults filled in, for Parse to read again.
func (d *Document) JSON() json.RawMessage { return Value{d.root}.JSON() }

// JSON spells the value so that it decodes as it does now. Every single value becomes a string.
func (v Value) JSON() json.RawMessage {
	encoded, _ := json.Marshal(plain(v.node)) // it holds only text, lists and maps
	return encoded
}

// IsMapping reports whether the value consists of keys and values.
func (v Value) IsMapping() bool { return v.node.Kind == yaml.MappingNode }

func plain(node *yaml.Node) any {
	switch {
	case node.Kind == yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, item := range node.Content {
			list[i] = plain(item)
		}
		return list
	case node.Kind == yaml.MappingNode:
		mapping := map[string]any{}
		for i := 0; i < len(node.Content); i += 2 {
			mapping[node.Content[i].Value] = plain(node.Content[i+1])
		}
		return mapping
	case isNull(node):
		return nil
	default:
		return node.Value
	}
}
