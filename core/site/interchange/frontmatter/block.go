// Package frontmatter reads the YAML, TOML or JSON that opens a Markdown file as typed properties, and
// writes edits back into it without touching any other line.
package frontmatter

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/text"
)

// Limits on one file's front matter.
const (
	maxBytes = 256 << 10
	maxDepth = 32
)

const (
	dashes        = "---"
	pluses        = "+++"
	byteOrderMark = "\ufeff"
)

var (
	// openingFence may name a language, as Eleventy's ---js does.
	openingFence  = regexp.MustCompile(`^\x{feff}?\s*(?:(---)[ \t]?(yaml|yml|toml|json|js|javascript|node|coffee|coffeescript|cson)?|(\+\+\+))[ \t]*(\r\n|\n|\r)`)
	closingFences = map[string]*regexp.Regexp{
		dashes: regexp.MustCompile(`(?:^|[\r\n])((?:---|\.\.\.)[ \t]*(?:\r\n|\n|\r|$))`),
		pluses: regexp.MustCompile(`(?:^|[\r\n])(\+\+\+[ \t]*(?:\r\n|\n|\r|$))`),
	}
)

// language reads and edits the text between the fences.
type language interface {
	// decode may return a *Mistake whose line counts from the first of the text.
	decode(inner string) (fields, error)
	// edit returns the text of now, given that inner holds was.
	edit(inner string, was, now fields, lineEnd string) (string, error)
}

var languages = map[string]language{
	"": yamlLanguage{}, "yaml": yamlLanguage{}, "yml": yamlLanguage{}, "toml": tomlLanguage{}, "json": jsonLanguage{},
}

// Block is all that precedes a body, which may be nothing. Its three parts, joined, are the bytes of the file.
type Block struct {
	opening, inner, closing string
	language                string
	lineEnd                 string   // "" if the file has no front matter
	flaw                    *Mistake // found while looking for its end
}

// Mistake is why front matter cannot be read.
type Mistake struct {
	Line int // of the file
	what string
}

func (m *Mistake) Error() string { return "the front matter " + m.what }

// Split separates a file's front matter from its body. Of front matter without an end, the block is only the opening.
func Split(file string) (block Block, body string) {
	if opening := jsonOpening.FindStringSubmatch(file); opening != nil {
		return splitJSON(file, opening[1])
	}
	opening := openingFence.FindStringSubmatch(file)
	if opening == nil {
		body = strings.TrimPrefix(file, byteOrderMark)
		return Block{opening: file[:len(file)-len(body)]}, body
	}
	block = Block{opening: opening[0], language: opening[2], lineEnd: opening[4]}
	fence, rest := opening[1]+opening[3], file[len(block.opening):]
	if fence == pluses {
		block.language = "toml"
	}
	closing := closingFences[fence].FindStringSubmatchIndex(rest)
	if closing == nil {
		block.flaw = &Mistake{what: "that opens here is never closed by a line of " + fence}
		return block, rest
	}
	block.inner, block.closing = rest[:closing[2]], rest[closing[2]:closing[3]]
	return block, rest[closing[3]:]
}

func (b Block) String() string { return b.opening + b.inner + b.closing }

// Before returns the file that the block makes with a body.
func (b Block) Before(body string) string {
	if body != "" && b.closing != "" && strings.TrimRight(b.closing, "\r\n") == b.closing {
		b.closing += b.lineEnd // the file ended at the fence
	}
	return b.String() + body
}

// placeholder is how the template languages of site generators open one.
var placeholder = regexp.MustCompile(`\{\{|\{%|<%`)

// IsTemplate reports whether the block holds a placeholder, as the scaffold of a new page does.
func (b Block) IsTemplate() bool {
	return languages[b.language] != nil && placeholder.MatchString(b.inner)
}

// Node returns the block's fields as properties and child nodes, or why it cannot.
func (b Block) Node() (*content.Node, *Mistake) {
	decoded, mistake := b.decode()
	if mistake != nil {
		return nil, mistake
	}
	node := nodeOfFields(content.ContentName, decoded)
	for path := range node.Walk("/") {
		if strings.Count(path, "/") > maxDepth {
			return nil, b.located(&Mistake{what: fmt.Sprintf("is nested deeper than %d levels", maxDepth)})
		}
	}
	return node, nil
}

func (b Block) decode() (fields, *Mistake) {
	switch {
	case b.flaw != nil:
		return nil, b.located(b.flaw)
	case languages[b.language] == nil:
		return nil, b.located(&Mistake{what: "is a program (" + dashes + b.language + "), which only the site's generator runs"})
	case len(b.inner) > maxBytes:
		return nil, b.located(&Mistake{what: fmt.Sprintf("is longer than %d KiB", maxBytes>>10)})
	}
	decoded, err := languages[b.language].decode(text.UnixLines(b.inner))
	if err == nil {
		return decoded, nil
	}
	if mistake, ok := errors.AsType[*Mistake](err); ok {
		return nil, b.located(mistake)
	}
	return nil, b.located(&Mistake{what: "cannot be read: " + err.Error()})
}

// located counts a mistake's line, for which 0 is the opening fence, from the top of the file.
func (b Block) located(m *Mistake) *Mistake {
	return &Mistake{Line: max(1, linesIn(b.opening)+m.Line), what: m.what}
}

func linesIn(s string) int { return strings.Count(text.UnixLines(s), "\n") }

// Edited returns the block with the edits that have turned its Node into now. A block that cannot be read
// stays as it is, and takes no edits.
func (b Block) Edited(now *content.Node) (Block, error) {
	before, mistake := b.Node()
	if mistake != nil {
		if keys := editedKeys(&content.Node{Type: now.Type}, now); len(keys) > 0 {
			return b, fmt.Errorf("%s cannot be written into the file, since %w; unset it, and edit the file", keys[0], mistake)
		}
		return b, nil
	}
	if len(editedKeys(before, now)) == 0 {
		return b, nil
	}
	was, _ := b.decode() // as Node has
	edited, _ := editedField(was, before, now).(fields)
	if b.lineEnd == "" {
		b = Block{opening: b.opening + dashes + "\n", closing: dashes + "\n", lineEnd: "\n"}
	}
	var err error
	b.inner, err = languages[b.language].edit(b.inner, was, edited, b.lineEnd)
	return b, err
}
