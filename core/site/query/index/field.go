package index

import (
	"fmt"

	"github.com/wftui/wftui/core/site/query/plan"
)

// Field looks up one kind of term.
type Field struct {
	prefix    string
	ancestors int
}

// The fields that are no property. The name jcr:content is not among the Names.
var (
	Names = Field{prefix: nameField}
	Words = Field{prefix: wordField}
)

// Property returns the field of a property's values.
func Property(name string) Field { return Field{prefix: string(appendProperty(nil, name))} }

// WithAncestors makes the field find the documents up to that many levels above a match as well.
func (f Field) WithAncestors(levels int) Field {
	f.ancestors = levels
	return f
}

// Text finds one text.
func (f Field) Text(s string) Cursor {
	return f.term(string(appendText([]byte(f.prefix), s)))
}

// TextBetween finds the texts from least up to those that start with most.
func (f Field) TextBetween(least, most string) Cursor {
	kind := string(appendKind([]byte(f.prefix), plan.Text))
	return f.between(kind+textStart(least), kind+textStart(most))
}

// Between finds the numbers or dates from least to most.
func (f Field) Between(kind plan.Kind, least, most float64) Cursor {
	from, to := string(appendMagnitude([]byte(f.prefix), kind, least)), string(appendMagnitude([]byte(f.prefix), kind, most))
	if from == to {
		return f.term(from)
	}
	return f.between(from, to)
}

// OfKind finds all values of a kind.
func (f Field) OfKind(kind plan.Kind) Cursor {
	prefix := string(appendKind([]byte(f.prefix), kind))
	return f.between(prefix, prefix)
}

// Present finds the documents that have the field at all.
func (f Field) Present() Cursor { return f.between(f.prefix, f.prefix) }

func (f Field) term(term string) Cursor {
	term += terminator
	if f.ancestors > 0 {
		return f.between(term, term)
	}
	return &sorted{term: term}
}

func (f Field) between(from, through string) Cursor {
	return &gathered{next: from, to: through + highest, ancestors: f.ancestors}
}

// Answer completes a field's cursor with the documents that are too large to index and with the
// root, which exists without being stored. It names the condition that the cursor stands for.
func (f Field) Answer(condition fmt.Stringer, found Cursor) Cursor {
	if isEverything(found) {
		return found
	}
	candidates := union{found, f.term(oversizedTerm), document("/")}
	if f.prefix == wordField {
		candidates = append(candidates, f.term(wordyTerm))
	}
	return answer{candidates, condition}
}

type answer struct {
	union
	condition fmt.Stringer
}

func (c answer) describe() string {
	if c.lists() {
		return "index lookup of " + c.condition.String()
	}
	return "index range of " + c.condition.String()
}
