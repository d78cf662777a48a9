package prose

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"
)

var (
	// markdownEscaper writes a bracket as an entity, since \[ opens a formula on many sites.
	markdownEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "[", "&#91;", "]", "&#93;", "`", "\\`", "~", `\~`, "|", `\|`,
		"<", "&lt;", "{", "&#123;", "\r", "", "\n", " ")
	// htmlInMarkdownEscaper also keeps out a template, and the blank line that would end the HTML.
	htmlInMarkdownEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "{", "&#123;", "\r", "", "\n", " ")
	sparingEscaper        = strings.NewReplacer("|", `\|`, "{{", "&#123;{", "{%", "&#123;%")
	quoteEscaper          = strings.NewReplacer(`"`, "&#34;", "'", "&#39;")
	entityStart           = regexp.MustCompile(`&(#?\w+;)`)
	// blockStart is what would begin a heading, a list, a quotation, a definition or a callout.
	blockStart = regexp.MustCompile(`^(?:\d*[#>.)-]|\+(?:\s|$)|:(?:\s|$|::)|=+(?:\s|$)|!!!|\?\?\?|///)`)
	lineStart  = regexp.MustCompile(`(?:^|\n[ \t>]*)$`)
)

// EscapeMarkdown keeps somebody's words from becoming markup or a template. They follow the markup
// before, which is empty at the start of a block.
func EscapeMarkdown(before, words string) string {
	words = markdownEscaper.Replace(entityStart.ReplaceAllString(words, "&amp;$1"))
	if !lineStart.MatchString(before) {
		return words
	}
	words = strings.TrimLeft(words, " \t")
	if start := blockStart.FindString(words); start != "" {
		digits := len(start) - len(strings.TrimLeft(start, "0123456789"))
		return words[:digits] + `\` + words[digits:]
	}
	return words
}

// EscapeTitle also keeps them from ending a link's title.
func EscapeTitle(quote, words string) string { return escaper(EscapeMarkdown).inTitle(quote, words) }

// escaper is EscapeMarkdown, or something that does less.
type escaper func(before, words string) string

func (escape escaper) inTitle(quote, words string) string {
	return strings.ReplaceAll(escape(quote, words), quote, html.EscapeString(quote))
}

// escapeSparingly is for what markupOf cannot see: a table's cell that gets cut off, and a template.
func escapeSparingly(_, words string) string { return sparingEscaper.Replace(words) }

// EscapeHTMLInMarkdown is EscapeMarkdown for the words of an HTML block.
func EscapeHTMLInMarkdown(words string) string { return htmlInMarkdownEscaper.Replace(words) }
