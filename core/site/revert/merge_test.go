package revert

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/site/content"
)

// tree reads words such as "a/b" for a node, and "a/b/k=v" for a property.
func tree(words string) *content.Node {
	root := &content.Node{Props: content.Properties{}}
	for word := range strings.FieldsSeq(words) {
		node := root
		for name := range strings.SplitSeq(word, "/") {
			if key, value, isProperty := strings.Cut(name, "="); isProperty {
				node.Props[key] = content.String(value)
				break
			}
			if node.Child(name) == nil {
				node.Children = append(node.Children, &content.Node{Name: name, Props: content.Properties{}})
			}
			node = node.Child(name)
		}
	}
	return root
}

func TestTakeBack(t *testing.T) {
	for name, c := range map[string]struct{ before, after, present, want, conflict string }{
		"a later edit of another property stays": {"x=1 y=1", "x=2 y=1", "x=2 y=2 z=1", "x=1 y=2 z=1", ""},
		"a property that was added goes":         {"a", "a/x=1", "a/x=1 a/y=1", "a/y=1", ""},
		"one that was set back already is fine":  {"x=1", "x=2", "x=1", "x=1", ""},
		"a node comes back to its place":         {"a b/x=1 c", "a c", "n a c d", "n a b/x=1 c d", ""},
		"an order comes back":                    {"a b c", "c b a", "c n b a", "a b c n", ""},
		"a later order stays":                    {"a b c", "a b c d", "c b a d", "c b a", ""},
		"a stamp is no conflict":                 {"x=1", "x=2 cq:lastModified=1", "x=2 cq:lastModified=2", "x=1", ""},
		"the same property":                      {"a/x=1", "a/x=2", "a/x=3", "", "a/x"},
		"an added node that was edited":          {"", "a/x=1", "a/x=2", "", "a"},
		"an edited node that was removed":        {"a/x=1", "a/x=2", "", "", "a"},
		"a removed node whose name is taken":     {"a/x=1", "", "a/x=2", "", "a"},
		"two orders":                             {"a b c", "c b a", "b c a", "", "(the order of its children)"},
	} {
		got, conflict := TakeBack(tree(c.before), tree(c.after), tree(c.present))
		switch {
		case conflict != nil && conflict.Place != c.conflict, conflict == nil && c.conflict != "":
			t.Errorf("%s: the conflict is %v, want %q", name, conflict, c.conflict)
		case conflict == nil && !same(got, tree(c.want)):
			t.Errorf("%s: it differs from %q: %v", name, c.want, content.Diff(tree(c.want), got))
		}
	}
}

func TestWithNothingLaterAnEditIsTakenBackExactlyAndOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := func() string {
		var all []string
		for range random.IntN(8) {
			path := []string{"a/", "b/", "c/", "d/", "a/b/", "a/c/", ""}[random.IntN(7)]
			all = append(all, path+"k"+strconv.Itoa(random.IntN(2))+"="+strconv.Itoa(random.IntN(2)))
		}
		return strings.Join(all, " ")
	}
	for range 2000 {
		before, after := words(), words()
		got, conflict := TakeBack(tree(before), tree(after), tree(after))
		if conflict != nil || !same(got, tree(before)) {
			t.Fatalf("from %q back to %q: %v, %v", after, before, conflict, content.Diff(tree(before), got))
		}
		if again, conflict := TakeBack(tree(before), tree(after), got); again != got {
			t.Fatalf("from %q back to %q changes it twice: %v", after, before, conflict)
		}
	}
}
