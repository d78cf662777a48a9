package fulltext

import (
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Wildcards are the characters that stand for any letters, and for one, in a word of a Phrase.
const Wildcards = "*?"

// Search is a parsed full-text expression. It matches if all phrases of any alternative do.
type Search struct {
	Source       string
	Alternatives [][]Phrase
}

// Phrase is words that follow each other within one value.
type Phrase struct {
	Words    []string
	Excluded bool
}

var (
	term  = regexp.MustCompile(`(?s)(-?)(?:"((?:\\.|[^"\\])*)("?)(?:\^[\d.]+)?|(\S+))`)
	boost = regexp.MustCompile(`\^[\d.]+$`)
	fuzzy = regexp.MustCompile(`(^|[^\\])~[\d.]*$`)

	unescape = strings.NewReplacer(`\\`, " ", `\*`, " ", `\?`, " ")
)

// Parse reads JCR's full-text syntax: words, "phrases", -exclusions, OR, and wildcards.
func Parse(source string) (Search, error) {
	alternatives := [][]Phrase{nil}
	for _, parts := range term.FindAllStringSubmatch(source, -1) {
		minus, quoted, closing, bare := parts[1], parts[2], parts[3], parts[4]
		switch {
		case parts[0] == "OR":
			alternatives = append(alternatives, nil)
		case parts[0] == "AND":
		case parts[0] == "NOT":
			return Search{}, errors.New("NOT is not supported in a full-text search; write -word")
		case bare == "" && closing == "":
			return Search{}, errors.New("a phrase in the full-text search lacks its closing quote")
		case fuzzy.MatchString(bare):
			return Search{}, errors.New("fuzzy and proximity search (~) is not supported")
		default:
			words := slices.Collect(split(unescape.Replace(quoted+boost.ReplaceAllString(bare, "")), Wildcards))
			if last := len(alternatives) - 1; len(words) > 0 {
				alternatives[last] = append(alternatives[last], Phrase{Words: words, Excluded: minus != ""})
			}
		}
	}
	if slices.ContainsFunc(alternatives, func(phrases []Phrase) bool { return len(phrases) == 0 }) {
		return Search{}, errors.New("the full-text search, or one side of its OR, has no word to look for")
	}
	return Search{Source: source, Alternatives: alternatives}, nil
}

// Matches evaluates the search on the words of some values.
func (s Search) Matches(values [][]string) bool {
	fails := func(p Phrase) bool { return slices.ContainsFunc(values, p.occursIn) == p.Excluded }
	return slices.ContainsFunc(s.Alternatives, func(phrases []Phrase) bool { return !slices.ContainsFunc(phrases, fails) })
}

func (p Phrase) occursIn(words []string) bool {
	for ; len(words) >= len(p.Words); words = words[1:] {
		if slices.EqualFunc(p.Words, words[:len(p.Words)], fits) {
			return true
		}
	}
	return false
}

func fits(pattern, word string) bool {
	if !strings.ContainsAny(pattern, Wildcards) {
		return pattern == word
	}
	matched, _ := path.Match(pattern, word) // letters and wildcards always make a valid pattern
	return matched
}
