package interchange

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/xml"
	"golang.org/x/net/html/charset"

	"github.com/wftui/wftui/core/text"
)

var errCutShort = errors.New("the XML is empty or cut short")

// xmlScanner yields the tags of an XML file. Names and values are slices of one string, so that
// reading a page allocates little. It never expands a declared entity.
type xmlScanner struct {
	text  string
	input *parse.Input
	lexer *xml.Lexer
	start int // where the last tag or attribute began
	// stray is told of text outside tags, which has no meaning in DocView.
	stray func(text string)
}

type xmlTag struct {
	name       string
	attributes []xmlAttribute // valid until the next tag
	isEnd      bool
	isEmpty    bool // it closes itself
}

type xmlAttribute struct {
	name, value string
	offset      int
}

var declaredEncoding = regexp.MustCompile(`^\s*<\?xml[^>]*\sencoding\s*=\s*["']([^"']+)`)

// asUTF8 decodes XML by its byte order mark, or else by the encoding that it declares.
func asUTF8(raw []byte) ([]byte, error) {
	if len(raw) > 0 && raw[0] >= 0xef {
		return io.ReadAll(text.Decode(bytes.NewReader(raw)))
	}
	declaration, _, _ := bytes.Cut(raw, []byte(">"))
	if bytes.Contains(declaration, []byte(`"UTF-8"`)) {
		return raw, nil
	}
	declared := declaredEncoding.FindSubmatch(declaration)
	if declared == nil || bytes.HasPrefix(bytes.ToLower(declared[1]), []byte("utf")) {
		return raw, nil
	}
	decoded, err := charset.NewReaderLabel(string(declared[1]), bytes.NewReader(raw))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(decoded)
}

// newXMLScanner takes UTF-8, and spoils the bytes.
func newXMLScanner(bytes []byte) *xmlScanner {
	s := &xmlScanner{text: string(bytes), input: parse.NewInputBytes(bytes), stray: func(string) {}}
	s.lexer = xml.NewLexer(s.input)
	return s
}

func (s *xmlScanner) line() int { return 1 + strings.Count(text.UnixLines(s.text[:s.start]), "\n") }

func (s *xmlScanner) checkEncoding() error {
	if utf8.ValidString(s.text) {
		return nil
	}
	s.start = firstInvalidByte(s.text)
	return errors.New("bad XML: invalid UTF-8")
}

// firstInvalidByte returns -1 for valid UTF-8.
func firstInvalidByte(s string) int {
	for i, r := range s {
		if r == utf8.RuneError && !strings.HasPrefix(s[i:], string(utf8.RuneError)) {
			return i
		}
	}
	return -1
}

// token returns the next token as the file has it, since the lexer changes the line ends in its copy.
func (s *xmlScanner) token() (xml.TokenType, string) {
	kind, lexeme := s.lexer.Next()
	end := s.input.Offset()
	return kind, s.text[end-len(lexeme) : end]
}

// next reads the next tag into tag, or returns io.EOF.
func (s *xmlScanner) next(tag *xmlTag) error {
	for {
		s.start = s.input.Offset()
		switch kind, written := s.token(); kind {
		case xml.ErrorToken:
			if errors.Is(s.lexer.Err(), io.EOF) {
				return io.EOF
			}
			return errors.New("bad XML: it holds a NUL byte")
		case xml.StartTagToken:
			*tag = xmlTag{name: written[len("<"):], attributes: tag.attributes[:0]}
			return s.attributes(tag)
		case xml.EndTagToken:
			if !strings.HasSuffix(written, ">") {
				return errCutShort
			}
			*tag = xmlTag{name: written[len("</"):][:len(s.lexer.Text())], isEnd: true, attributes: tag.attributes[:0]}
			return nil
		case xml.TextToken, xml.CDATAToken:
			if stray := strings.TrimSpace(written); stray != "" {
				s.stray(stray)
			}
		default: // comments, declarations and processing instructions
		}
	}
}

func (s *xmlScanner) attributes(tag *xmlTag) error {
	tagStart := s.start
	for {
		kind, written := s.token()
		switch kind {
		case xml.StartTagCloseToken, xml.StartTagCloseVoidToken:
			tag.isEmpty, s.start = kind == xml.StartTagCloseVoidToken, tagStart
			return nil
		case xml.AttributeToken:
		default:
			return errCutShort
		}
		unindented := strings.TrimLeft(written, " \t\r\n")
		s.start = s.input.Offset() - len(unindented)
		name, quoted := unindented[:len(s.lexer.Text())], written[len(written)-len(s.lexer.AttrVal()):]
		if len(quoted) < 2 || quoted[0] != '"' && quoted[0] != '\'' || quoted[len(quoted)-1] != quoted[0] {
			return fmt.Errorf("bad XML: the attribute %.80q needs a value between quotes", name)
		}
		value, err := unescapeXML(quoted[1 : len(quoted)-1])
		if err != nil {
			return fmt.Errorf("bad XML: %w", err)
		}
		tag.attributes = append(tag.attributes, xmlAttribute{name, value, s.start})
	}
}

var xmlEntities = map[string]rune{"lt": '<', "gt": '>', "amp": '&', "quot": '"', "apos": '\''}

func unescapeXML(written string) (string, error) {
	if strings.IndexByte(written, '<') >= 0 {
		return "", errors.New("a value holds a <; look for a missing quote, or write it as &lt;")
	}
	if strings.IndexByte(written, '\r') >= 0 {
		written = text.UnixLines(written)
	}
	if strings.IndexByte(written, '&') < 0 {
		return written, nil
	}
	var value strings.Builder
	value.Grow(len(written))
	for {
		plain, rest, found := strings.Cut(written, "&")
		value.WriteString(plain)
		if !found {
			return value.String(), nil
		}
		entity, rest, closed := strings.Cut(rest, ";")
		character, known := characterOf(entity)
		if !closed || !known {
			return "", fmt.Errorf("invalid character entity &%.20s; write a plain & as &amp;", entity)
		}
		value.WriteRune(character)
		written = rest
	}
}

func characterOf(entity string) (character rune, known bool) {
	digits, isNumber := strings.CutPrefix(entity, "#")
	if !isNumber {
		character, known = xmlEntities[entity]
		return character, known
	}
	base := 10
	if strings.HasPrefix(digits, "x") {
		digits, base = digits[1:], 16
	}
	code, err := strconv.ParseUint(digits, base, 21)
	return rune(code), err == nil
}
