package content_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wftui/wftui/core/site/content"
)

func TestDiff(t *testing.T) {
	type props = content.Properties
	type differences = []content.Difference
	node := func(name string, p props, children ...*content.Node) *content.Node {
		return &content.Node{Name: name, Type: "t", Props: p, Children: children}
	}
	with := func(v content.Value) *content.Node { return node("page", props{"p": v}) }
	changed := func(before, after string) differences {
		return differences{{Property: "p", Kind: content.Changed, Before: before, After: after}}
	}
	a, b, c := node("a", nil), node("b", nil), node("c", nil)
	for name, test := range map[string]struct {
		before, after *content.Node
		want          differences
	}{
		"nothing on both sides": {},
		"ids, stamps and the root's name": {
			node("old", props{content.ModifiedByProp: content.String("author")}),
			&content.Node{ID: content.ID{1}, Name: "new", Type: "t"}, nil,
		},
		"text":            {with(content.String("x")), with(content.String("y")), changed("x", "y")},
		"only the type":   {with(content.String("3")), with(content.Long(3)), changed("3 (String)", "3 (Long)")},
		"one item a list": {with(content.String("x")), with(content.Strings("x")), changed("x (String)", `["x"] (String list)`)},
		"a list's commas": {with(content.Strings("a, b")), with(content.Strings("a", "b")), changed(`["a, b"]`, `["a", "b"]`)},
		"a binary of the same size": {
			with(content.Blob(content.Binary{Hash: "aa", Size: 2})), with(content.Blob(content.Binary{Hash: "bb", Size: 2})),
			changed("2 bytes, SHA-256 aa", "2 bytes, SHA-256 bb"),
		},
		"an empty property": {node("page", nil), with(content.String("")), differences{{Property: "p", Kind: content.Added}}},
		"the node's type": {
			a, &content.Node{Type: "u"},
			differences{{Property: content.PrimaryTypeProp, Kind: content.Changed, Before: "t", After: "u"}},
		},
		"order": {
			node("page", nil, a, b), node("page", nil, b, a),
			differences{{Kind: content.Reordered, Before: "a, b", After: "b, a"}},
		},
		"a child in place of another is no reordering": {
			node("page", nil, a, b), node("page", nil, c, a),
			differences{{Path: "b", Kind: content.Removed, Before: "t"}, {Path: "c", Kind: content.Added, After: "t"}},
		},
		"a removed tree": {
			node("page", nil, node("x", props{"p": content.Long(1)}, a)), nil,
			differences{
				{Kind: content.Removed, Before: "t"},
				{Path: "x", Kind: content.Removed, Before: "t"},
				{Path: "x", Property: "p", Kind: content.Removed, Before: "1"},
				{Path: "x/a", Kind: content.Removed, Before: "t"},
			},
		},
	} {
		if diff := cmp.Diff(test.want, content.Diff(test.before, test.after)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
