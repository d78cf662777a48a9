package prose

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Absent stands for the position of a block in a version that does not have it.
const Absent = -1

// Pair is one block's position in an earlier and in a later version.
type Pair struct {
	Before, After int
	Same          bool
}

const (
	// leastLikeness is the share of words that two blocks have in common if one is an edit of the other.
	leastLikeness = 0.4
	// lookAhead bounds the search for a block's earlier form, which keeps the time linear.
	lookAhead = 20
)

// Align follows each block from one version to the next. Every block of both is in exactly one pair,
// and the pairs are in reading order.
func Align(before, after []Block) []Pair {
	a := alignment{before: before, after: after}
	for _, edit := range lcs.DiffLines(identities(before), identities(after)) {
		a.keepUpTo(edit.Start)
		a.rewrite(edit.End, edit.ReplEnd)
	}
	a.keepUpTo(len(before))
	return a.pairs
}

// identities returns what makes each block the same in two versions. The words of a link inside a
// paragraph count only there, so that an edit of them shows once.
func identities(blocks []Block) []string {
	keys, paragraph := make([]string, len(blocks)), ""
	for i, block := range blocks {
		if block.Kind != Link {
			paragraph = block.Text
		} else if strings.Contains(paragraph, block.Text) {
			block.Text = ""
		}
		keys[i] = fmt.Sprintf("%s %d %q %s", block.Kind, block.Level, block.Ref, block.Text)
	}
	return keys
}

type alignment struct {
	before, after []Block
	was, is       int // the first blocks that are in no pair yet
	pairs         []Pair
}

func (a *alignment) pair(same bool) {
	a.pairs = append(a.pairs, Pair{Before: a.was, After: a.is, Same: same})
	a.was++
	a.is++
}

func (a *alignment) keepUpTo(end int) {
	for a.was < end {
		a.pair(true)
	}
}

// rewrite pairs the blocks of a stretch that differs with those that they resemble most.
func (a *alignment) rewrite(wasEnd, isEnd int) {
	for is := a.is; is < isEnd; is++ {
		best, bestLikeness := Absent, leastLikeness
		for was := a.was; was < min(wasEnd, a.was+lookAhead); was++ {
			if like := likeness(a.before[was], a.after[is]); like > bestLikeness {
				best, bestLikeness = was, like
			}
		}
		if best != Absent {
			a.replace(best, is)
			a.pair(false)
		}
	}
	a.replace(wasEnd, isEnd)
}

// replace handles blocks that resemble no other. One that alone takes another's place is an edit of it.
func (a *alignment) replace(wasEnd, isEnd int) {
	if wasEnd-a.was == 1 && isEnd-a.is == 1 && a.before[a.was].Kind == a.after[a.is].Kind {
		a.pair(false)
	}
	for ; a.was < wasEnd; a.was++ {
		a.pairs = append(a.pairs, Pair{Before: a.was, After: Absent})
	}
	for ; a.is < isEnd; a.is++ {
		a.pairs = append(a.pairs, Pair{Before: Absent, After: a.is})
	}
}

// likeness is the share of their words that two blocks have in common.
func likeness(a, b Block) float64 {
	if (a.Kind == Image) != (b.Kind == Image) || (a.Kind == Link) != (b.Kind == Link) {
		return 0
	}
	if a.Ref != "" && a.Ref == b.Ref {
		return 1
	}
	size := Measure([]Block{a}, []Block{b})
	return float64(2*size.Kept) / float64(max(1, 2*size.Kept+size.Added+size.Removed))
}

// Size counts the words of a change.
type Size struct{ Added, Removed, Kept int }

// Measure compares two versions' words without regard to their order, which is quick enough for a list.
func Measure(before, after []Block) (size Size) {
	unused := map[string]int{}
	for _, block := range before {
		for word := range strings.FieldsSeq(block.Text) {
			unused[word]++
			size.Removed++
		}
	}
	for _, block := range after {
		for word := range strings.FieldsSeq(block.Text) {
			if unused[word] == 0 {
				size.Added++
				continue
			}
			unused[word]--
			size.Removed--
			size.Kept++
		}
	}
	return size
}

// Follow returns where a block of one version is in a later one, or Absent.
func Follow(before, after []Block, position int) int {
	pairs := Align(before, after)
	for _, pair := range pairs {
		if pair.Before == position && pair.After != Absent {
			return pair.After
		}
	}
	for _, pair := range pairs { // it may have been moved
		if pair.Before == Absent && after[pair.After].Text == before[position].Text {
			return pair.After
		}
	}
	return Absent
}
