package prose

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

var startsWithTag = regexp.MustCompile(`(?i)^\s*<(p|div|h[1-6]|ul|ol|blockquote|table|pre|span|a|b|i|em|strong|img|br)[\s/>]`)

// blockTags end the text before them. Tags that are neither these nor handled by name only style text.
var blockTags = strings.Fields(`address article aside blockquote caption dd div dl dt figcaption figure footer
	h1 h2 h3 h4 h5 h6 header hr li ol p pre section table tr ul`)

// headingLevel returns 3 for h3, and 0 for what is no heading.
func headingLevel(tag string) int {
	if len(tag) == 2 && tag[0] == 'h' && '1' <= tag[1] && tag[1] <= '6' {
		return int(tag[1] - '0')
	}
	return 0
}

// htmlReader works on tokens and not on a tree, so that broken or deeply nested markup still reads.
type htmlReader struct {
	*reader
	at        string
	open      map[string]int // how many of each element are open
	heading   int
	numbers   []int // for each open list, the number of its next item, or 0 if it has none
	number    int   // of the present item, until its first text
	cells     int   // so far in the present table row
	text      strings.Builder
	links     []Block // in the present block, to follow it
	linkStart int     // where in text the last link began, or -1 once it has ended
}

func (r *reader) html(at, markup string) {
	h := htmlReader{reader: r, at: at, open: map[string]int{}}
	for tokens := html.NewTokenizer(strings.NewReader(markup)); tokens.Next() != html.ErrorToken; {
		switch token := tokens.Token(); token.Type {
		case html.TextToken:
			h.write(token.Data)
		case html.StartTagToken, html.SelfClosingTagToken:
			h.start(token)
		case html.EndTagToken:
			h.end(token.Data)
		}
	}
	h.flush()
}

func (h *htmlReader) write(text string) {
	switch {
	case h.open["style"] > 0:
	case h.open["pre"] > 0:
		h.text.WriteString(text)
	default:
		h.text.WriteString(strings.ReplaceAll(text, "\n", " "))
	}
}

func (h *htmlReader) start(token html.Token) {
	tag := token.Data
	if slices.Contains(blockTags, tag) {
		h.flush()
	}
	if level := headingLevel(tag); level > 0 {
		h.heading = level
	}
	h.open[tag]++
	switch tag {
	case "br":
		h.text.WriteByte('\n')
	case "ul":
		h.numbers = append(h.numbers, 0)
	case "ol":
		start, _ := strconv.Atoi(attribute(token, "start"))
		h.numbers = append(h.numbers, max(1, start))
	case "li":
		if last := len(h.numbers) - 1; last >= 0 && h.numbers[last] > 0 {
			h.number = h.numbers[last]
			h.numbers[last]++
		}
	case "input":
		if attribute(token, "type") == "checkbox" {
			h.text.WriteString(checkbox(token))
		}
	case "del":
		h.text.WriteString("~~")
	case "td", "th":
		if h.cells++; h.cells > 1 {
			h.text.WriteString(" | ")
		}
	case "a":
		h.links, h.linkStart = append(h.links, Block{Kind: Link, Ref: attribute(token, "href"), Path: h.at}), h.text.Len()
	case "img":
		h.flush()
		h.add(Block{Kind: Image, Text: attribute(token, "alt"), Ref: attribute(token, "src"), Path: h.at})
	case "iframe", "script", "video": // these change the page, so a reviewer should know of them
		h.flush()
		h.add(Block{Kind: Link, Text: "embedded " + tag, Ref: attribute(token, "src"), Path: h.at})
	}
}

func (h *htmlReader) end(tag string) {
	if tag == "a" && len(h.links) > 0 && h.linkStart >= 0 {
		h.links[len(h.links)-1].Text, h.linkStart = tidy(h.text.String()[h.linkStart:]), -1
	}
	if slices.Contains(blockTags, tag) {
		h.flush()
	}
	switch {
	case headingLevel(tag) > 0:
		h.heading = 0
	case tag == "del":
		h.text.WriteString("~~")
	case tag == "li":
		h.number = 0
	case (tag == "ul" || tag == "ol") && len(h.numbers) > 0:
		h.numbers = h.numbers[:len(h.numbers)-1]
	}
	h.open[tag] = max(0, h.open[tag]-1)
}

func (h *htmlReader) flush() {
	block := Block{Kind: Paragraph, Text: tidy(h.text.String()), Path: h.at}
	switch {
	case block.Text == "":
	case h.heading > 0:
		block.Kind, block.Level = Heading, h.heading
	case h.open["pre"] > 0:
		block.Kind, block.Text = Code, strings.Trim(h.text.String(), "\n")
	case h.cells > 0:
		block.Kind = Row
	case len(h.numbers) > 0:
		block.Kind, block.Level, block.Number, h.number = Item, len(h.numbers), h.number, 0
	case h.open["blockquote"] > 0:
		block.Kind = Quote
	}
	h.add(block)
	for _, link := range h.links {
		if link.Ref != "" {
			h.add(link)
		}
	}
	h.text.Reset()
	h.links, h.cells = nil, 0
}

// tidy leaves one space between words, as a browser does, and keeps line breaks.
func tidy(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.Join(strings.Fields(line), " ")
	}
	return strings.Join(lines, "\n")
}

func checkbox(token html.Token) string {
	if slices.ContainsFunc(token.Attr, func(a html.Attribute) bool { return a.Key == "checked" }) {
		return "[x]"
	}
	return "[ ]"
}

func attribute(token html.Token, name string) string {
	for _, a := range token.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}
