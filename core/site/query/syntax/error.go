// Package syntax is what the parsers share: tokens, errors with a position, and the parts of the
// grammar that XPath and SQL have in common.
package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/wftui/wftui/core/text"
)

// MaxNesting bounds brackets, groups and function calls within each other.
const MaxNesting = 128

// Error is a mistake at a byte offset of a query.
type Error struct {
	Offset  int
	Message string
}

// Errorf returns an Error.
func Errorf(offset int, format string, args ...any) *Error {
	return &Error{Offset: offset, Message: fmt.Sprintf(format, args...)}
}

// In words the error for the query that it was found in.
func (e *Error) In(source string) string {
	before := text.UnixLines(source[:e.Offset])
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return fmt.Sprintf("line %d, column %d: %s", strings.Count(before, "\n")+1, utf8.RuneCountInString(line)+1, e.Message)
}
