package xliff

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wftui/wftui/core/site/content"
)

// body is the Markdown body of one state of a page, with its blocks.
type body struct {
	text   string
	blocks []unit
}

func bodyOf(document *content.Node) body {
	if document == nil {
		return body{}
	}
	blocks := slices.DeleteFunc(unitsOf(document), func(u unit) bool { return !u.isBlock() })
	return body{text: document.Body().Props[content.MarkdownProp].Text(), blocks: blocks}
}

func (b body) values() (values []string) {
	for _, u := range b.blocks {
		values = append(values, u.value())
	}
	return values
}

// outline returns the body with a key in place of each block, so that bodies in different languages can be compared.
func (b body) outline(keyOf func(block int) string) string {
	var out strings.Builder
	at := 0
	for i, u := range b.blocks {
		out.WriteString(b.text[at:u.start] + keyOf(i))
		at = u.end
	}
	return out.String() + b.text[at:]
}

// The kinds of key: a block of the earlier text, a new one of the original, and one that the copy's editors added.
const (
	earlierKey = "\x00e"
	newKey     = "\x00n"
	ownKey     = "\x00o"
)

var keys = regexp.MustCompile("\x00[eno][0-9]+;")

func key(kind string, block int) string { return fmt.Sprintf("%s%d;", kind, block) }

// bodies relates the blocks of the original and of the copy to those of the earlier text, from which both descend.
type bodies struct {
	earlier, source, present body
	ofSource, ofPresent      []int  // for each block, its position in the earlier text, or none
	removed                  []bool // for each block of the source: the copy's editors removed it, and it has not changed
}

func (j Job) bodies() bodies {
	b := bodies{earlier: bodyOf(j.Earlier), source: bodyOf(j.Source)}
	if j.Earlier != nil { // without it, nothing tells the editors' own blocks from translated ones
		b.present = bodyOf(j.Present)
	}
	accepted := bodyOf(j.Accepted)
	ofAccepted, known := originsOf(j.Accepted, len(accepted.blocks), len(b.earlier.blocks))
	if !known { // the copy began as the earlier text
		accepted, ofAccepted = b.earlier, positions(0, len(b.earlier.blocks))
	}
	inCopy := make([]bool, len(b.earlier.blocks))
	b.ofPresent = align(accepted.values(), b.present.values())
	for i, origin := range b.ofPresent {
		if origin != none {
			b.ofPresent[i] = ofAccepted[origin]
		}
		if b.ofPresent[i] != none {
			inCopy[b.ofPresent[i]] = true
		}
	}
	b.ofSource, b.removed = align(b.earlier.values(), b.source.values()), make([]bool, len(b.source.blocks))
	for i, origin := range b.ofSource {
		switch {
		case origin == none || inCopy[origin]:
		case b.source.blocks[i].value() == b.earlier.blocks[origin].value():
			b.removed[i] = true
		default: // the original's change brings it back
			b.ofSource[i] = none
		}
	}
	return b
}

// merged returns the original's body in the given words, with what the copy's editors have added, moved and removed.
// It also returns, for each block of that, the position of the original's block that it translates, or none.
func (b bodies) merged(translations map[string]string) (text string, origins []int) {
	words, originOf := map[string]string{}, map[string]int{}
	ours := b.present.outline(func(i int) string {
		k := key(ownKey, i)
		if b.ofPresent[i] != none {
			k = key(earlierKey, b.ofPresent[i])
		}
		words[k], originOf[k] = b.present.blocks[i].value(), none
		return k
	})
	theirs := b.source.outline(func(i int) string {
		k := key(newKey, i)
		if b.ofSource[i] != none {
			k = key(earlierKey, b.ofSource[i])
		}
		words[k], originOf[k] = translations[b.source.blocks[i].id], i
		return k
	})
	base := b.earlier.outline(func(i int) string { return key(earlierKey, i) })
	return keys.ReplaceAllStringFunc(mergeOutlines(base, ours, theirs), func(k string) string {
		if words[k] != "" {
			origins = append(origins, originOf[k])
		}
		return words[k]
	}), origins
}

// withOrigins adds to a copy's mark which of the original's blocks each of its own translates, unless they match one to one.
func withOrigins(mark string, origins []int, originalBlocks int) string {
	if slices.Equal(origins, positions(0, originalBlocks)) {
		return mark
	}
	return mark + " " + strings.Trim(fmt.Sprint(origins), "[]")
}

// originsOf reads what withOrigins wrote. Editors can write the mark too, so it counts only if it fits.
func originsOf(accepted *content.Node, blocks, originalBlocks int) (origins []int, fits bool) {
	if accepted == nil {
		return nil, false
	}
	_, listed, _ := strings.Cut(accepted.Body().Props[content.TranslatedProp].Text(), " ")
	if listed == "" && blocks == originalBlocks {
		return positions(0, blocks), true
	}
	for number := range strings.FieldsSeq(listed) {
		origin, err := strconv.Atoi(number)
		if err != nil || origin < none || origin >= originalBlocks {
			return nil, false
		}
		origins = append(origins, origin)
	}
	return origins, len(origins) == blocks
}
