package syntax

import (
	"fmt"
	"regexp"
	"strings"
)

// Kind is a class of tokens.
type Kind uint8

// The kinds of token.
const (
	End       Kind = iota
	Space          // also comments; never reaches a parser
	Word           // a keyword or a name
	Number         // without a sign
	String         // in single or double quotes
	Bracketed      // a name in square brackets
	Symbol
)

// Token is one piece of a query.
type Token struct {
	Kind   Kind
	Text   string // as written
	Offset int
}

// Value returns the token's text without quotes or brackets.
func (t Token) Value() string {
	if t.Kind != String && t.Kind != Bracketed {
		return t.Text
	}
	last := len(t.Text) - 1
	closing := t.Text[last:]
	return strings.ReplaceAll(t.Text[1:last], closing+closing, closing)
}

func (t Token) String() string {
	if t.Kind == End {
		return "the end of the query"
	}
	return fmt.Sprintf("%.60q", t.Text)
}

// Rule says what tokens of one kind look like.
type Rule struct {
	kind    Kind
	pattern *regexp.Regexp
}

// NewRule returns the rule for a regular expression.
func NewRule(kind Kind, pattern string) Rule {
	return Rule{kind, regexp.MustCompile(`^(?s:` + pattern + `)`)}
}

var commonRules = []Rule{
	NewRule(Space, `[\s\p{Zs}]+`),
	NewRule(String, `'(?:[^']|'')*'|"(?:[^"]|"")*"`),
	NewRule(Number, `\d+(?:\.\d+)?(?:[eE][-+]?\d+)?`),
}

// tokenize takes the longest token at each place, and among equals that of the first rule.
func tokenize(source string, rules []Rule) ([]Token, *Error) {
	var tokens []Token
	for offset := 0; offset < len(source); {
		token := Token{Offset: offset}
		for _, rule := range rules {
			if text := rule.pattern.FindString(source[offset:]); len(text) > len(token.Text) {
				token.Kind, token.Text = rule.kind, text
			}
		}
		switch {
		case token.Kind == End && strings.ContainsAny(source[offset:offset+1], `'"[`):
			return nil, Errorf(offset, "this %c is never closed", source[offset])
		case token.Kind == End:
			return nil, Errorf(offset, "unexpected character %.1q", source[offset:])
		case token.Kind != Space:
			tokens = append(tokens, token)
		}
		offset += len(token.Text)
	}
	return tokens, nil
}
