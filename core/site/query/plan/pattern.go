package plan

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/wftui/wftui/core/internal/regex"
)

// Match is the condition that the whole text of an operand fits a pattern.
type Match struct {
	Operand Operand
	Pattern *regexp.Regexp
	Size    int    // of its program, by which the work of a match grows
	Prefix  string // what every match starts with

	written string
}

func (c Match) String() string { return c.Operand.String() + " " + c.written }

// Regexp matches an operand against a regular expression.
func Regexp(o Operand, expression string) (Match, error) {
	return newMatch(o, expression, "matches "+quote(expression))
}

// Like matches an operand against an SQL pattern, in which % is any text and _ any character.
func Like(o Operand, pattern string, escape rune) (Match, error) {
	var expression strings.Builder
	escaped := false
	for _, r := range pattern {
		switch {
		case !escaped && r == escape:
			escaped = true
			continue
		case !escaped && r == '%':
			expression.WriteString(".*")
		case !escaped && r == '_':
			expression.WriteString(".")
		default:
			expression.WriteString(regexp.QuoteMeta(string(r)))
		}
		escaped = false
	}
	if escaped {
		return Match{}, errors.New("the pattern ends in its escape character")
	}
	return newMatch(o, expression.String(), "like "+quote(pattern))
}

func newMatch(o Operand, expression, written string) (Match, error) {
	size := regex.Size(expression)
	if size > regex.MaxSize {
		return Match{}, fmt.Errorf("with its repeats written out, the pattern has more than %d parts", regex.MaxSize)
	}
	unanchored, err := regexp.Compile(expression)
	if err != nil {
		return Match{}, err
	}
	prefix, _ := unanchored.LiteralPrefix()
	whole, err := regexp.Compile(`^(?s:` + expression + `)$`)
	return Match{Operand: o, Pattern: whole, Size: size, Prefix: prefix, written: written}, err
}
