package index

import "slices"

// lookup is a question that the postings alone answer.
type lookup interface {
	numbers(r *Reader) Set
	// wide reports whether it reads a range of terms, which may cost more than the documents that it rules out.
	wide() bool
}

// terms is the documents under any term from one up to, and without, another.
type terms struct{ from, to string }

func (t terms) numbers(r *Reader) Set { return r.postings(t) }
func (t terms) wide() bool            { return t.to != t.from+terminator }

type allOf []lookup

// fewDocuments are read sooner than a range of terms is.
const fewDocuments = 16

func (parts allOf) numbers(r *Reader) (set Set) {
	first := true
	for _, wide := range []bool{false, true} {
		for _, part := range parts {
			switch {
			case part.wide() != wide:
			case first:
				set, first = part.numbers(r), false
			case len(set) > 0 && (!wide || set.Len() > fewDocuments):
				set = set.Intersection(part.numbers(r))
			}
		}
	}
	return set
}

func (parts allOf) wide() bool {
	return !slices.ContainsFunc(parts, func(part lookup) bool { return !part.wide() })
}

type anyOf []lookup

func (parts anyOf) numbers(r *Reader) Set {
	var only Set // most lookups ask for several terms, and find one
	var runs []Run
	for _, part := range parts {
		if set := part.numbers(r); len(only) == 0 {
			only = set
		} else {
			runs = append(runs, set...)
		}
	}
	return only.Union(NewSet(runs))
}

func (parts anyOf) wide() bool { return slices.ContainsFunc(parts, lookup.wide) }
