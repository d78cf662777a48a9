package storage

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:ignore Sequence
//msgp:vartuple number

// number is a named number that the store keeps for itself.
type number struct {
	Name  string
	Value uint64
}

var numbers = NewTable("number", func(n *number) string { return n.Name })

// Sequence hands out 1, 2, 3… under a name. A number is never given twice.
type Sequence string

// Next takes the next number.
func (s Sequence) Next(tx *Tx) uint64 { return s.Take(tx, 1) }

// Take takes the next n numbers, and returns the last of them.
func (s Sequence) Take(tx *Tx, n uint64) uint64 {
	if IsDraft(tx) { // a draft's numbers only have to be new, which needs no read
		tx.drawn += n
		return 3<<61 + tx.drawn
	}
	next := &number{Name: string(s), Value: n}
	if last := numbers.Get(tx, string(s)); last != nil {
		next.Value += last.Value
	}
	numbers.Put(tx, next)
	return next.Value
}
