package xliff

import (
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// none is the position of something that has no counterpart.
const none = -1

// maxComparisons bounds the search for edited blocks within one changed stretch of a body.
const maxComparisons = 10_000

// align returns, for each block of a body, the position of the block in an older state that it is or was
// edited from, or none for a new one.
func align(older, newer []string) []int {
	differences := lcs.DiffLines(older, newer)
	origins := unchangedOrigins(differences, len(newer))
	taken := make([]bool, len(older))
	for _, origin := range origins {
		if origin != none {
			taken[origin] = true
		}
	}

	moved := map[string][]int{}
	for i, text := range older {
		if !taken[i] {
			moved[text] = append(moved[text], i)
		}
	}
	for i, text := range newer {
		if from := moved[text]; origins[i] == none && len(from) > 0 {
			origins[i], taken[from[0]], moved[text] = from[0], true, from[1:]
		}
	}

	for _, d := range differences {
		gone := slices.DeleteFunc(positions(d.Start, d.End), func(i int) bool { return taken[i] })
		added := slices.DeleteFunc(positions(d.ReplStart, d.ReplEnd), func(i int) bool { return origins[i] != none })
		if len(gone) == len(added) { // each was edited where it stands
			for n, i := range added {
				origins[i] = gone[n]
			}
		} else if len(gone)*len(added) <= maxComparisons {
			for _, from := range gone {
				if n := mostAlike(older[from], newer, added); n != none {
					origins[added[n]] = from
					added = added[n+1:]
				}
			}
		}
	}
	return origins
}

// unchangedOrigins returns the older position of each of a newer list's items, or none where they differ.
func unchangedOrigins(differences []lcs.Diff, count int) (origins []int) {
	older := 0
	for _, d := range differences {
		origins = append(origins, positions(older, d.Start)...)
		origins = append(origins, slices.Repeat([]int{none}, d.ReplEnd-d.ReplStart)...)
		older = d.End
	}
	return append(origins, positions(older, older+count-len(origins))...)
}

func positions(start, end int) (all []int) {
	for i := start; i < end; i++ {
		all = append(all, i)
	}
	return all
}

// mostAlike returns which of the candidates is most like a text, or none unless one is more than half alike.
// It compares pairs of letters, since not every language has spaces between its words.
func mostAlike(text string, texts []string, candidates []int) int {
	best, likeness, pairs := none, 0.5, letterPairs(text)
	for n, candidate := range candidates {
		other, shared := letterPairs(texts[candidate]), 0
		for pair := range other {
			if pairs[pair] {
				shared++
			}
		}
		if share := 2 * float64(shared) / float64(len(pairs)+len(other)); share > likeness {
			best, likeness = n, share
		}
	}
	return best
}

func letterPairs(text string) map[[2]rune]bool {
	pairs, previous := map[[2]rune]bool{}, ' '
	for _, letter := range text {
		pairs[[2]rune{previous, letter}], previous = true, letter
	}
	return pairs
}
