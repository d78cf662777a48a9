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
func (s Sequence) Next(tx *Tx) uint64 {
	next := &number{Name: string(s), Value: 1}
	if tx.snapshot == nil { // a draft's numbers only have to be new, which needs no read
		tx.drawn++
		return 3<<61 + tx.drawn
	}
	if last := numbers.Get(tx, string(s)); last != nil {
		next.Value += last.Value
	}
	numbers.Put(tx, next)
	return next.Value
}
