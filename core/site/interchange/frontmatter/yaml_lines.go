package frontmatter

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// yamlLines rewrites some lines of YAML, and copies the rest. Lines count from 0.
type yamlLines struct {
	lines   []string
	lineEnd string
}

// yamlMember is an entry of a mapping or an item of a sequence.
type yamlMember struct {
	key, value *yaml.Node // an item has no key
	dumped     string     // as a collection of its own
	start, end int        // its lines, without the comments and blank lines that follow
}

func membersOf(n *yaml.Node) (members []yamlMember) {
	width := 1
	if n.Kind == yaml.MappingNode {
		width = 2
	}
	for nodes := range slices.Chunk(n.Content, width) {
		member := yamlMember{value: nodes[width-1]}
		if width == 2 {
			member.key = nodes[0]
		}
		member.dumped, _ = dumpYAML(&yaml.Node{Kind: n.Kind, Content: nodes}) // the whole tree has been dumped
		members = append(members, member)
	}
	return members
}

// collection returns the lines from start to end, which hold the block collection was, as they must be for now.
func (y yamlLines) collection(was, now *yaml.Node, start, end int) string {
	old, members := y.placed(membersOf(was), start, end), membersOf(now)
	if len(old) == 0 {
		return y.copied(start, end) + y.written(members, "", "")
	}
	margin := y.margin(old[0])
	indent := strings.Repeat(" ", len(margin))
	var out strings.Builder
	at := start
	for i, member := range old {
		out.WriteString(y.copied(at, member.start))
		at = member.end
		match := slices.IndexFunc(members, member.matches)
		if was.Kind == yaml.SequenceNode && len(was.Content) == len(now.Content) {
			match = 0
		}
		if match < 0 {
			continue
		}
		lead := indent
		if i == 0 {
			lead = margin
		}
		out.WriteString(y.written(members[:match], indent, indent) + y.member(member, members[match], lead, indent))
		members = members[match+1:]
	}
	return out.String() + y.written(members, indent, indent) + y.copied(at, end)
}

func (m yamlMember) matches(other yamlMember) bool {
	if m.key != nil {
		return m.key.Value == other.key.Value
	}
	return m.dumped == other.dumped
}

func (y yamlLines) member(was, now yamlMember, lead, indent string) string {
	switch {
	case was.dumped == now.dumped:
		return y.copied(was.start, was.end)
	case isBlock(was.value) && isBlock(now.value) && was.value.Kind == now.value.Kind && was.value.Anchor == now.value.Anchor && !losesDash(was, now):
		return y.collection(was.value, now.value, was.start, was.end)
	default:
		return y.written([]yamlMember{now}, lead, indent)
	}
}

func isBlock(n *yaml.Node) bool { return len(n.Content) > 0 && n.Style&yaml.FlowStyle == 0 }

// losesDash reports whether an item's dash is on a line that would go, or would no longer be the first.
func losesDash(was, now yamlMember) bool {
	return was.key == nil && (was.value.Kind == yaml.SequenceNode || was.value.Content[0].Value != now.value.Content[0].Value)
}

// placed finds the lines of members, which lie between start and end.
func (y yamlLines) placed(members []yamlMember, start, end int) []yamlMember {
	for i := range slices.Backward(members) {
		member := &members[i]
		if member.key != nil {
			member.start = member.key.Line - 1
		} else {
			member.start = member.value.Line - 1
		}
		member.start = max(start, min(member.start, end-1))
		for member.key == nil && member.start > start && !strings.HasPrefix(strings.TrimSpace(y.lines[member.start]), "-") {
			member.start--
		}
		member.end = end
		for member.end > member.start+1 && y.isFiller(member.end-1, *member) {
			member.end--
		}
		end = member.start
	}
	return members
}

// isFiller reports whether a line after a member is blank or a comment. Inside a text of several lines, # is text.
func (y yamlLines) isFiller(line int, member yamlMember) bool {
	last := member.value
	for len(last.Content) > 0 {
		last = last.Content[len(last.Content)-1]
	}
	trimmed := strings.TrimLeft(y.lines[line], " \t")
	isText := last.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 && len(y.lines[line])-len(trimmed) > len(y.margin(member))
	return strings.TrimSpace(trimmed) == "" || trimmed[0] == '#' && !isText
}

// margin returns what precedes a member on its line: spaces, and for the first entry of an item, the item's dash.
func (y yamlLines) margin(member yamlMember) string {
	line := y.lines[member.start]
	if member.key != nil {
		return line[:min(len(line), max(0, member.key.Column-1))]
	}
	return line[:len(line)-len(strings.TrimLeft(line, " "))]
}

func (y yamlLines) copied(start, end int) string { return strings.Join(y.lines[start:end], "") }

// written spells members out, with lead before their first line and indent before each other.
func (y yamlLines) written(members []yamlMember, lead, indent string) string {
	var out strings.Builder
	for _, member := range members {
		for line := range strings.Lines(member.dumped) {
			if line != "\n" {
				out.WriteString(lead)
			}
			out.WriteString(strings.TrimSuffix(line, "\n") + y.lineEnd)
			lead = indent
		}
	}
	return out.String()
}
