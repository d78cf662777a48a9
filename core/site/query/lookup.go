package query

import (
	"math"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query/fulltext"
	"github.com/wftui/wftui/core/site/query/index"
	"github.com/wftui/wftui/core/site/query/plan"
)

// lookUp returns documents among which are all that have a node for which a condition holds.
func lookUp(condition plan.Condition) index.Cursor {
	switch c := condition.(type) {
	case plan.Located:
		if c.Relation == plan.Same {
			return index.At(c.Path)
		}
		return index.Below(c.Path, c.Relation == plan.Child)
	case plan.Not:
		for _, excluded := range alternatives(c.Condition) {
			if located, ok := excluded.(plan.Located); ok && located.Relation == plan.Descendant {
				return index.NotBelow(located.Path)
			}
		}
	case plan.OfType:
		return lookUpType(c)
	case plan.Exists:
		if field, ok := fieldOf(c.Operand); ok && c.Operand.Attribute == plan.Property {
			return field.Answer(c, field.Present())
		}
	case plan.Compare:
		return lookUpComparison(c)
	case plan.Match:
		return lookUpMatch(c)
	case plan.CompareDates:
		return index.All(lookUp(plan.Exists{Operand: c.Left}), lookUp(plan.Exists{Operand: c.Right}))
	case plan.Contains:
		if field, ok := reaching(index.Words, c.Operand); ok && !fulltext.IsTechnical(c.Operand.Name) {
			return field.Answer(c, lookUpWords(field, c.Search))
		}
	}
	return index.Everything()
}

func alternatives(condition plan.Condition) plan.Or {
	if or, ok := condition.(plan.Or); ok {
		return or
	}
	return plan.Or{condition}
}

func each[Item any](items []Item, cursor func(Item) index.Cursor) []index.Cursor {
	cursors := make([]index.Cursor, len(items))
	for i, item := range items {
		cursors[i] = cursor(item)
	}
	return cursors
}

// fieldOf returns the field that has an operand's values before any function is applied.
func fieldOf(o plan.Operand) (index.Field, bool) {
	if o.Attribute == plan.Property && o.Name != plan.Wildcard {
		return reaching(index.Property(o.Name), o)
	}
	return index.Names, o.Attribute == plan.Name
}

// reaching allows for an operand whose values may lie in a document below the node's own.
func reaching(field index.Field, o plan.Operand) (index.Field, bool) {
	if len(o.Via) > 0 && o.Via[0] != content.ContentName {
		field = field.WithAncestors(len(o.Via))
	}
	return field, !slices.Contains(o.Via, "..")
}

func lookUpType(c plan.OfType) index.Cursor {
	if c.Type == baseType {
		return index.Everything()
	}
	primary, mixins, types := index.Property(content.PrimaryTypeProp), index.Property(mixinsProp), subtypes(c.Type)
	return primary.Answer(c, index.Any(append(each(types, primary.Text), each(types, mixins.Text)...)...))
}

func lookUpComparison(c plan.Compare) index.Cursor {
	field, ok := fieldOf(c.Operand)
	switch {
	case c.Operand.Is(plan.Path) && c.Operator == plan.Equal:
		if path, err := content.CleanPath(c.Literal.Text); err == nil {
			return index.At(path)
		}
		return index.Any()
	case !ok || len(c.Operand.Functions) > 0 || c.Operator == plan.NotEqual:
		return lookUp(plan.Exists{Operand: c.Operand})
	case c.Operand.Is(plan.Name) && compare(plan.Text, content.ContentName, c.Operator, c.Literal):
		return index.Everything()
	}
	downward, upward := c.Operator.Holds(-1), c.Operator.Holds(1)
	var found []index.Cursor
	switch {
	case c.Operator == plan.Equal:
		found = append(found, field.Text(c.Literal.Text))
	case c.Literal.Kind != plan.Text:
		found = append(found, field.OfKind(plan.Text))
	case downward:
		found = append(found, field.TextBetween("", c.Literal.Text))
	default:
		found = append(found, field.TextBetween(c.Literal.Text, ""))
	}
	for _, kind := range []plan.Kind{plan.Number, plan.Date} {
		least, fits := c.Literal.As(kind)
		most := least
		if downward {
			least = math.Inf(-1)
		} else if upward {
			most = math.Inf(1)
		}
		if fits {
			found = append(found, field.Between(kind, least, most))
		}
	}
	return field.Answer(c, index.Any(found...))
}

func lookUpMatch(c plan.Match) index.Cursor {
	field, ok := fieldOf(c.Operand)
	switch {
	case c.Operand.Is(plan.Path) && strings.HasPrefix(c.Prefix, "/"):
		return index.Below(content.Parent(c.Prefix), false)
	case !ok || len(c.Operand.Functions) > 0 || c.Prefix == "":
		return lookUp(plan.Exists{Operand: c.Operand})
	case c.Operand.Is(plan.Name) && c.Pattern.MatchString(content.ContentName):
		return index.Everything()
	default:
		return field.Answer(c, index.Any(field.TextBetween(c.Prefix, c.Prefix), field.OfKind(plan.Number), field.OfKind(plan.Date)))
	}
}

func lookUpWords(field index.Field, search fulltext.Search) index.Cursor {
	word := func(word string) index.Cursor {
		switch wildcard := strings.IndexAny(word, fulltext.Wildcards); wildcard {
		case -1:
			return field.Text(word)
		case 0:
			return index.Everything()
		default:
			return field.TextBetween(word[:wildcard], word[:wildcard])
		}
	}
	phrase := func(p fulltext.Phrase) index.Cursor {
		if p.Excluded {
			return index.Everything()
		}
		return index.All(each(p.Words, word)...)
	}
	return index.Any(each(search.Alternatives, func(phrases []fulltext.Phrase) index.Cursor {
		return index.All(each(phrases, phrase)...)
	})...)
}
