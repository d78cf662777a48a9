package frontmatter

import (
	"fmt"
	"maps"
	"slices"

	"go.yaml.in/yaml/v4"
)

// editedYAML returns the node for now, where n was decoded as was. It leaves n as it is, for its aliases.
func editedYAML(n *yaml.Node, was, now any) (_ *yaml.Node, err error) {
	if isSame(was, now) {
		return n, nil
	}
	edited := *unaliased(n)
	edited.Anchor = ""
	entries, isMap := now.(fields)
	items, isList := now.([]any)
	wasItems, wasList := was.([]any)
	switch {
	case isMap && edited.Kind == yaml.MappingNode:
		wasEntries, _ := nestedFields(was)
		edited.Content, err = editedEntries(edited.Content, wasEntries, entries)
	case isList && wasList && len(wasItems) == len(edited.Content):
		edited.Content, err = editedItems(edited.Content, wasItems, items)
	default:
		edited = yaml.Node{}
		if err = edited.Encode(now); edited.Kind == yaml.ScalarNode {
			edited.LineComment = n.LineComment
		}
	}
	return &edited, err
}

func editedEntries(pairs []*yaml.Node, was, now fields) (_ []*yaml.Node, err error) {
	pairs = slices.Clone(pairs)
	for _, key := range slices.Sorted(maps.Keys(was)) {
		value, stays := now[key]
		if stays && isSame(was[key], value) {
			continue
		}
		if !stays || indexOfKey(pairs, key) < 0 {
			pairs = unmerged(pairs)
		}
		switch at := indexOfKey(pairs, key); {
		case at < 0:
			return nil, fmt.Errorf("the front matter's key %.80q cannot be edited here; edit the file", key)
		case !stays:
			for ; at >= 0; at = indexOfKey(pairs, key) {
				pairs = slices.Delete(pairs, at, at+2)
			}
		default:
			if pairs[at+1], err = editedYAML(pairs[at+1], was[key], value); err != nil {
				return nil, err
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(now)) {
		if _, existed := was[key]; !existed {
			value := &yaml.Node{}
			if err := value.Encode(now[key]); err != nil {
				return nil, err
			}
			pairs = append(pairs, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: key}, value)
		}
	}
	return pairs, nil
}

// editedItems knows an item by its place or, once the list's length has changed, by its value. Any other
// is written anew, since a guess could give it another item's comments.
func editedItems(nodes []*yaml.Node, was, now []any) (edited []*yaml.Node, err error) {
	for at, item := range now {
		if len(was) != len(now) {
			at = slices.IndexFunc(was, func(other any) bool { return isSame(other, item) })
		}
		node, before := &yaml.Node{}, any(nil)
		if at >= 0 {
			node, before = nodes[at], was[at]
		}
		if node, err = editedYAML(node, before, item); err != nil {
			return nil, err
		}
		edited = append(edited, node)
	}
	return edited, nil
}

// indexOfKey finds the last of a repeated key, which is the one that counts.
func indexOfKey(pairs []*yaml.Node, key string) int {
	for at := len(pairs) - 2; at >= 0; at -= 2 {
		var decoded any
		if n := unaliased(pairs[at]); n.Value == key || n.ShortTag() != "!!str" && n.Decode(&decoded) == nil && fmt.Sprint(decoded) == key {
			return at
		}
	}
	return -1
}

// unmerged spells out the entries that a << key stands for.
func unmerged(pairs []*yaml.Node) []*yaml.Node {
	at := indexOfKey(pairs, "<<")
	if at < 0 || pairs[at].ShortTag() != "!!merge" {
		return pairs
	}
	sources := pairs[at+1 : at+2]
	if list := unaliased(sources[0]); list.Kind == yaml.SequenceNode {
		sources = list.Content
	}
	own := slices.Concat(pairs[:at], pairs[at+2:])
	for _, source := range sources {
		for pair := range slices.Chunk(unmerged(unaliased(source).Content), 2) {
			if indexOfKey(own, pair[0].Value) < 0 {
				own, at = slices.Insert(own, at, pair...), at+2
			}
		}
	}
	return own
}

func unaliased(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// withAnchors puts each anchor at its first use, since an edit may have replaced the node that had it.
// It leaves out the comments that have lines of their own, since those stay in the text.
func withAnchors(n *yaml.Node, defined map[*yaml.Node]bool) *yaml.Node {
	target := unaliased(n)
	if defined[target] {
		return &yaml.Node{Kind: yaml.AliasNode, Value: target.Anchor, Alias: target, LineComment: n.LineComment, Line: n.Line, Column: n.Column}
	}
	defined[target] = target.Anchor != ""
	copied := *target
	copied.HeadComment, copied.LineComment, copied.FootComment, copied.Content = "", n.LineComment, "", nil
	if copied.Tag == "!!merge" {
		copied.Tag = "" // which would be written out
	}
	for _, child := range target.Content {
		copied.Content = append(copied.Content, withAnchors(child, defined))
	}
	return &copied
}
