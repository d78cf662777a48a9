// Package regex bounds the work of regular expressions that users write. Go matches in time that is
// proportional to the text times the program, and a short pattern can have a huge program: a{1000} has
// a thousand instructions.
package regex

import "regexp/syntax"

// MaxSize is the most instructions that the patterns of one model, or one pattern of a query, may have.
const MaxSize = 100_000

// Size estimates how many instructions a pattern compiles to. It is 0 for a pattern that does not parse.
func Size(pattern string) int {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return 0
	}
	return sizeOf(tree)
}

func sizeOf(tree *syntax.Regexp) int {
	if tree.Op == syntax.OpLiteral {
		return len(tree.Rune)
	}
	size := 1
	for _, part := range tree.Sub {
		size += sizeOf(part)
	}
	if tree.Op == syntax.OpRepeat {
		size *= max(tree.Min, tree.Max, 1)
	}
	return size
}
