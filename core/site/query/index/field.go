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
	return &found{lookup: terms{term, term + terminator}, ancestors: f.ancestors}
}

func (f Field) between(from, through string) Cursor {
	return &found{lookup: terms{from, through + highest}, ancestors: f.ancestors}
}

// Answer names the condition that a field's cursor stands for.
func (f Field) Answer(condition fmt.Stringer, documents Cursor) Cursor {
	label := "index lookup of "
	if isEverything(documents) {
		return documents
	}
	postings, ok := documents.(*found)
	if !ok {
		return labelled{documents, label + condition.String()}
	}
	if postings.wide() {
		label = "index range of "
	}
	postings.label = label + condition.String()
	return postings
}

type labelled struct {
	Cursor
	label string
}

func (c labelled) describe() string { return c.label }
