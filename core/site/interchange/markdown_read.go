package interchange

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/wftui/wftui/core/site/content"
)

// readMarkdown returns the jcr:content of the page that a file of that name becomes.
func readMarkdown(file source, name string, limits *budget) (*content.Node, error) {
	if file.size > maxMarkdownBytes {
		return nil, file.invalid(fmt.Errorf("a Markdown file may have %d MiB at most; split it up", maxMarkdownBytes>>20))
	}
	if err := limits.addText(file); err != nil {
		return nil, err
	}
	opened, err := file.open()
	if err != nil {
		return nil, file.invalid(err)
	}
	defer opened.Close()
	bytes, err := io.ReadAll(blamingReader{opened, file})
	if err != nil {
		return nil, err
	}
	body, err := parseMarkdown(string(bytes))
	if located, ok := errors.AsType[lineError](err); ok {
		return nil, file.invalidAt(located.line, err)
	} else if err != nil {
		return nil, file.invalid(err)
	}
	body.Props[content.SiteFileProp] = content.String(name)
	return body, nil
}

func parseMarkdown(written string) (*content.Node, error) {
	if err := checkUTF8(written); err != nil {
		return nil, err
	}
	front, body, err := splitFrontMatter(written)
	if err != nil {
		return nil, err
	}
	decoded, err := front.decode()
	if err != nil {
		return nil, err
	}
	node := nodeOfFields(content.ContentName, decoded)
	for path := range node.Walk("/") {
		if strings.Count(path, "/") > maxFrontMatterDepth {
			return nil, front.mistake(0, fmt.Sprintf("is nested deeper than %d levels", maxFrontMatterDepth))
		}
	}
	node.Type = content.PageContentType
	if front.String() != "" {
		node.Props[content.FrontMatterProp] = content.String(front.String())
	}
	node.Props[content.MarkdownProp] = content.String(body)
	node.Props[content.ImportedProp] = content.String(hashOf(written))
	return node, nil
}

func hashOf(written string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(written))) }

// checkUTF8 refuses other encodings, which could not be both read as text and published byte for byte.
func checkUTF8(written string) error {
	if strings.HasPrefix(written, "\xff\xfe") || strings.HasPrefix(written, "\xfe\xff") {
		return errors.New("it is saved as UTF-16; save it as UTF-8")
	}
	for i, r := range written {
		if r == 0 || r == utf8.RuneError && !strings.HasPrefix(written[i:], string(utf8.RuneError)) {
			return lineError{lineAt(written, i), fmt.Errorf("the byte 0x%02x is not UTF-8 text; save the file as UTF-8", written[i])}
		}
	}
	return nil
}
