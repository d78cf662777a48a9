package syntax

import (
	"slices"
	"strings"
)

// Parser walks the tokens of a query. It keeps the first error and then sees only the end of the
// query, so a grammar need not check for errors as it descends.
type Parser struct {
	tokens   []Token
	end      Token
	depth    int
	bindings map[string]string
	err      *Error
}

// NewParser splits source into spaces, strings, numbers and the tokens of a language's own rules.
// Bindings are the values of $variables.
func NewParser(source string, rules []Rule, bindings map[string]string) *Parser {
	tokens, err := tokenize(source, slices.Concat(commonRules, rules))
	return &Parser{tokens: tokens, end: Token{Offset: len(source)}, bindings: bindings, err: err}
}

// Finish returns the first error, which may be that something is left over.
func (p *Parser) Finish() *Error {
	if p.Peek().Kind != End {
		p.Expected(p.end.String())
	}
	return p.err
}

// Fail records an error at a token.
func (p *Parser) Fail(at Token, format string, args ...any) {
	if p.err == nil {
		p.err, p.tokens = Errorf(at.Offset, format, args...), nil
	}
}

// Check records err, if there is one, at a token.
func (p *Parser) Check(at Token, err error) {
	if err != nil {
		p.Fail(at, "%v", err)
	}
}

// Expected fails at the next token.
func (p *Parser) Expected(what string) { p.Fail(p.Peek(), "expected %s, found %s", what, p.Peek()) }

// Peek returns the next token and leaves it in place.
func (p *Parser) Peek() Token { return p.Ahead(0) }

// Ahead returns the token that comes n after the next.
func (p *Parser) Ahead(n int) Token {
	if n >= len(p.tokens) {
		return p.end
	}
	return p.tokens[n]
}

// Next takes a token.
func (p *Parser) Next() Token {
	token := p.Peek()
	p.tokens = p.tokens[min(1, len(p.tokens)):]
	return token
}

// Take takes a token that must be of one of these kinds.
func (p *Parser) Take(what string, kinds ...Kind) Token {
	if !slices.Contains(kinds, p.Peek().Kind) {
		p.Expected(what)
	}
	return p.Next()
}

// Sees reports whether these words and symbols come next, in any letter case.
func (p *Parser) Sees(texts ...string) bool {
	for i, text := range texts {
		if !strings.EqualFold(p.Ahead(i).Text, text) {
			return false
		}
	}
	return true
}

// Accept takes these words and symbols if they come next.
func (p *Parser) Accept(texts ...string) bool {
	seen := p.Sees(texts...)
	if seen {
		p.tokens = p.tokens[len(texts):]
	}
	return seen
}

// Expect takes a word or symbol that must come next.
func (p *Parser) Expect(text string) {
	if !p.Accept(text) {
		p.Expected(`"` + text + `"`)
	}
}

// SeesCall reports whether a function's name and opening bracket come next.
func (p *Parser) SeesCall() bool { return p.Peek().Kind == Word && p.Ahead(1).Text == "(" }

// Nest counts one level of recursion until the function that it returns is called.
func (p *Parser) Nest() (leave func()) {
	if p.depth++; p.depth > MaxNesting {
		p.Fail(p.Peek(), "the query is nested more than %d levels deep", MaxNesting)
	}
	return func() { p.depth-- }
}

// List parses one item or more, with a separator between them.
func List[Item any](p *Parser, separator string, item func() Item) []Item {
	items := []Item{item()}
	for p.Accept(separator) {
		items = append(items, item())
	}
	return items
}
