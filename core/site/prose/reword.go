package prose

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
)

const (
	mostReplacements = 200 // in one rewording; each has the page read again
	mostPlacesTried  = 12
	longestContext   = 400 // letters on each side by which places are told apart
)

// Rewordable reports whether a block has words that Reword may be able to change.
func (b Block) Rewordable() bool { return b.Text != "" && b.Kind != Code }

// Tidy leaves one space between words, which is how quotes and rewordings are compared.
func Tidy(words string) string { return strings.Join(strings.Fields(words), " ") }

// Reword returns the edit that makes the block at a position read otherwise, or removes it if wording is
// empty. The edit's path is relative to root. Only the words that differ are replaced in the source, so
// its links and emphasis stay. Each replacement is proved by reading the page again: that block must
// read as asked, and every other as before.
func Reword(root *content.Node, position int, wording string) (content.Edit, error) {
	blocks := Blocks(root)
	block := blocks[position]
	r := rewording{root: root, blocks: blocks, position: position, text: []rune(Tidy(block.Text)), changed: content.Properties{}}
	steps := replacements(Tidy(block.Text), Tidy(wording))
	switch {
	case len(steps) == 0:
		return content.Edit{}, fault.Invalid.New("the passage reads like that already")
	case len(steps) > mostReplacements:
		return content.Edit{}, fault.Invalid.New("that changes the passage in more than %d places; make it in several edits", mostReplacements)
	}
	for _, step := range slices.Backward(steps) { // so that the positions of the others hold
		if !block.Rewordable() || !r.apply(step) {
			return content.Edit{}, fault.Invalid.New("%.60q cannot be reworded like that without touching its markup; edit its source in %s",
				block.Text, cmp.Or(block.Path, "the node"))
		}
	}
	return content.Edit{Op: content.OpSet, Path: block.Path, Props: r.changed}, nil
}

// replacement puts words in the place of some of a text's characters.
type replacement struct {
	from, to int
	with     string
}

func replacements(before, after string) (steps []replacement) {
	old, at := []rune(before), 0
	for _, span := range compareWords(before, after, false) {
		length := len([]rune(span.Text))
		if last := len(steps) - 1; span.Kind != Same && (last < 0 || steps[last].to < at) {
			steps = append(steps, replacement{from: at, to: at})
		}
		switch span.Kind {
		case Same:
			at += length
		case Removed:
			at += length
			steps[len(steps)-1].to = at
		case Added:
			steps[len(steps)-1].with += span.Text
		}
	}
	for i, step := range steps { // new words go after a space, where they are outside the link before it
		if step.from == step.to && step.to < len(old) && old[step.to] == ' ' && strings.HasPrefix(step.with, " ") {
			steps[i] = replacement{from: step.from + 1, to: step.to + 1, with: step.with[1:] + " "}
		}
	}
	return steps
}

// rewording is a page on its way to a block's new words.
type rewording struct {
	root     *content.Node
	blocks   []Block // as they were at first
	position int
	text     []rune // of the block, so far
	changed  content.Properties
}

// place is where in a property a replacement may belong.
type place struct {
	property string
	item     int
	notation notation
	letters  letters
	at       int
	context  int // how many letters around it are as in the block
}

func (r *rewording) apply(step replacement) bool {
	path := r.blocks[r.position].Path
	node := r.root.Find(path)
	if node == nil {
		return false
	}
	text := slices.Concat(r.text[:step.from], []rune(step.with), r.text[step.to:])
	for _, p := range r.places(node, step) {
		for _, spelling := range p.notation.spellings(step.with) {
			value := node.Props[p.property]
			value.Items = slices.Clone(value.Items)
			value.Items[p.item] = p.replace(value.Items[p.item], step, spelling)
			if root := withProperty(r.root, path, p.property, value); r.readsAs(root, string(text)) {
				r.root, r.text, r.changed[p.property] = root, text, value
				return true
			}
		}
	}
	return false
}

// places returns where a node's properties have the letters that a step replaces, the likeliest first.
func (r *rewording) places(node *content.Node, step replacement) (found []place) {
	for _, name := range slices.Sorted(maps.Keys(node.Props)) {
		value := node.Props[name]
		if value.Type != content.TypeString || strings.HasPrefix(name, "site:") && name != content.MarkdownProp {
			continue
		}
		for item, source := range value.Items {
			p := place{property: name, item: item, notation: notationOf(node.Props, name, source)}
			p.letters = p.notation.letters(source)
			for p.at = 0; p.at <= len(p.letters) && len(p.letters) > 0; p.at++ {
				if p.fits(r.text, step) {
					found = append(found, p)
				}
			}
		}
	}
	slices.SortStableFunc(found, func(a, b place) int { return b.context - a.context })
	return found[:min(len(found), mostPlacesTried)]
}

func notationOf(props content.Properties, name, source string) notation {
	switch {
	case name == content.MarkdownProp:
		return inMarkdown
	case LooksLikeHTML(source), name == "text" && first(props, "textIsRich") == "true", first(props, name+"@ContentType") == "text/html":
		return inHTML
	default:
		return inPlainText
	}
}

// fits reports whether a step could be made at the place, and measures the context.
func (p *place) fits(text []rune, step replacement) bool {
	agrees := func(i int) bool {
		at := p.at + i - step.from
		return i >= 0 && i < len(text) && at >= 0 && at < len(p.letters) && p.letters[at].char == text[i]
	}
	end, start := step.from, step.from
	for end < step.to+longestContext && agrees(end) {
		end++
	}
	if end < step.to {
		return false
	}
	for start > step.from-longestContext && agrees(start-1) {
		start--
	}
	p.context = end - start
	return p.context > 0
}

// replace writes words where the first replaced letter stood, so that they have its markup.
func (p *place) replace(source string, step replacement, words string) string {
	if step.from == step.to {
		at := p.insertionPoint(step.from == 0)
		return source[:at] + words + source[at:]
	}
	var cuts []Extent
	for _, replaced := range p.letters[p.at : p.at+step.to-step.from] {
		for _, bytes := range replaced.source {
			if last := len(cuts) - 1; last >= 0 && cuts[last].End == bytes.Start {
				cuts[last].End = bytes.End
			} else {
				cuts = append(cuts, bytes)
			}
		}
	}
	var out strings.Builder
	out.WriteString(source[:cuts[0].Start] + words)
	for i, cut := range cuts {
		kept := source[cut.End:]
		if i+1 < len(cuts) {
			kept = source[cut.End:cuts[i+1].Start]
		}
		if i == 0 && words != "" {
			out.WriteString(kept)
			continue
		}
		joined := p.notation.closeGap(out.String(), kept)
		out.Reset()
		out.WriteString(joined)
	}
	return out.String()
}

func (p *place) insertionPoint(opensBlock bool) int {
	if p.at == 0 || opensBlock && p.at < len(p.letters) {
		return p.letters[p.at].source[0].Start
	}
	previous := p.letters[p.at-1].source
	return previous[len(previous)-1].End
}

// readsAs reports whether a page has the wanted text in the block, and all other text as it was. A
// link's own block repeats words of its paragraph, and so changes with it.
func (r *rewording) readsAs(root *content.Node, text string) bool {
	wanted := slices.Clone(r.blocks)
	wanted[r.position].Text = text
	texts := func(blocks []Block) (all []string) {
		for _, block := range blocks {
			if words := Tidy(block.Text); words != "" && (block.Kind != Link || wanted[r.position].Kind == Link) {
				all = append(all, string(block.Kind)+" "+words)
			}
		}
		return all
	}
	return slices.Equal(texts(wanted), texts(Blocks(root)))
}

// withProperty copies only the nodes on the way to the property.
func withProperty(node *content.Node, path, name string, value content.Value) *content.Node {
	copied := *node
	if path == "" {
		copied.Props = maps.Clone(node.Props)
		copied.Props[name] = value
		return &copied
	}
	child, rest, _ := strings.Cut(path, "/")
	i := node.ChildIndex(child)
	copied.Children = slices.Clone(node.Children)
	copied.Children[i] = withProperty(node.Children[i], rest, name, value)
	return &copied
}
