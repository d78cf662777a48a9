package aem

import (
	"strings"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange"
)

// definition is a model in AEM's terms, whichever form it came in.
type definition struct {
	title, description string
	settings           *content.Node // holds `transient` and the stages
	variables          *content.Node
	elements           []*element
}

// kind is the type of a runtime node. For a step, it is also the metadata key that names what it calls.
type kind string

const (
	container          kind = "CONTAINER"
	externalProcess    kind = "EXTERNAL_PROCESS"
	dynamicParticipant kind = "DYNAMIC_PARTICIPANT"
	process            kind = "PROCESS"
	participant        kind = "PARTICIPANT"
	orSplit            kind = "OR_SPLIT"
	orJoin             kind = "OR_JOIN"
	andSplit           kind = "AND_SPLIT"
	andJoin            kind = "AND_JOIN"
	start              kind = "START"
	end                kind = "END"
	// edge is a transition that does not fit the nesting of splits, and so becomes a goto.
	edge kind = "EDGE"
)

// stepKinds are in the order in which their keys decide an editable step's kind.
var stepKinds = []kind{container, externalProcess, dynamicParticipant, process, participant}

// endKey is the target of a jump to a model's end.
const endKey = "\x00end"

// element is a step or a split.
type element struct {
	kind        kind
	key         string // its node id, or its path below the flow
	title       string
	description string
	calls       string        // a handler, a user, a group or a model
	meta        *content.Node // may be nil
	target      string        // the key that it jumps to
	arms        []*arm
}

// arm is a branch of a split.
type arm struct {
	name      string
	rule      string // a script, a script's path, or the rule editor's JSON
	isDefault bool
	elements  []*element
}

func (e *element) get(name string) string { return property(e.meta, name) }

// values returns a property's items, without the ways in which AEM writes "none".
func values(n *content.Node, name string) (items []string) {
	if n == nil {
		return nil
	}
	for _, item := range n.Props[name].Items {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func property(n *content.Node, name string) string { return strings.Join(values(n, name), ",") }

func flag(n *content.Node, name string) bool { return strings.EqualFold(property(n, name), "true") }

// list reads a property that is a list, or one string with commas.
func list(n *content.Node, name string) (items []string) {
	seen := map[string]bool{"": true}
	for item := range strings.SplitSeq(property(n, name), ",") {
		if item = strings.TrimSpace(item); !seen[item] {
			items, seen[item] = append(items, item), true
		}
	}
	return items
}

func children(n *content.Node) []*content.Node {
	if n == nil {
		return nil
	}
	return n.Children
}

// library finds the scripts and dialogs that came with a model, or before it.
type library struct {
	*interchange.Package
	earlier Imported
}

// spellings returns the paths that AEM would try for one.
func spellings(path string) []string {
	relative := strings.TrimPrefix(path, "/")
	for _, root := range []string{"etc/", "apps/", "libs/"} {
		relative = strings.TrimPrefix(relative, root)
	}
	return []string{path, "/apps/" + relative, "/etc/" + relative, "/libs/" + relative}
}

func (l library) script(path string) (source string, found bool) {
	for _, spelling := range spellings(path) {
		if source, found = l.Texts[spelling]; found {
			return source, true
		}
	}
	for _, spelling := range spellings(path) {
		if l.earlier != nil && !found {
			source, found = l.earlier.Text(spelling)
		}
	}
	return source, found
}

func (l library) node(path string) (node *content.Node) {
	for _, spelling := range spellings(path) {
		if relative, within := strings.CutPrefix(spelling, content.Below(l.Path)); within && l.Root.Find(relative) != nil {
			return l.Root.Find(relative)
		}
	}
	for _, spelling := range spellings(path) {
		if l.earlier != nil && node == nil {
			node = l.earlier.Tree(spelling)
		}
	}
	return node
}
