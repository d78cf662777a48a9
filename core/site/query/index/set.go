package index

import (
	"cmp"
	"iter"
	"slices"
)

// Run is the document numbers from First to Last.
type Run struct{ First, Last uint64 }

// Set is a set of document numbers, as rising runs that do not touch. Pages that were imported together
// have neighbouring numbers, so what most of them share takes hardly any room.
type Set []Run

// NewSet makes a set of runs that may overlap and come in any order. It reuses their memory.
func NewSet(runs []Run) Set {
	slices.SortFunc(runs, func(a, b Run) int { return cmp.Compare(a.First, b.First) })
	set := Set(runs[:0])
	for _, run := range runs {
		if last := len(set) - 1; last >= 0 && run.First <= set[last].Last+1 {
			set[last].Last = max(set[last].Last, run.Last)
		} else {
			set = append(set, run)
		}
	}
	return set
}

// Len returns how many numbers there are.
func (s Set) Len() (n int) {
	for _, run := range s {
		n += int(run.Last-run.First) + 1
	}
	return n
}

// Has reports whether a number is in the set.
func (s Set) Has(number uint64) bool {
	rest := s.from(number)
	return len(rest) > 0 && rest[0].First <= number
}

// from returns the runs that do not end before a number.
func (s Set) from(number uint64) Set {
	i, _ := slices.BinarySearchFunc(s, number, func(run Run, n uint64) int { return cmp.Compare(run.Last, n) })
	return s[i:]
}

// All visits the numbers in order.
func (s Set) All() iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for _, run := range s {
			for number := run.First; number <= run.Last; number++ {
				if !yield(number) {
					return
				}
			}
		}
	}
}

// Union returns the numbers that are in either set.
func (s Set) Union(other Set) Set {
	if len(s) == 0 {
		return other
	} else if len(other) == 0 {
		return s
	}
	return NewSet(slices.Concat(s, other))
}

// Intersection returns the numbers that are in both sets. The one with fewer runs sets the cost.
func (s Set) Intersection(other Set) (both Set) {
	if len(other) < len(s) {
		s, other = other, s
	}
	for _, run := range s {
		other = other.from(run.First)
		for i := 0; i < len(other) && other[i].First <= run.Last; i++ {
			both = append(both, Run{max(run.First, other[i].First), min(run.Last, other[i].Last)})
		}
	}
	return both
}
