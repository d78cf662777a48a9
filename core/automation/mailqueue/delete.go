package mailqueue

import (
	"iter"
	"slices"

	"github.com/wftui/wftui/storage"
)

// IsSettled reports whether nothing is left to do for a delivery, by wftui or by a person.
func (d *Delivery) IsSettled() bool { return d.State == Sent || d.State == Discarded }

// ByLetter visits each letter's id with its deliveries, newest first.
func ByLetter(r storage.Reader) iter.Seq2[uint64, []*Delivery] {
	return func(yield func(uint64, []*Delivery) bool) {
		var group []*Delivery
		for _, delivery := range Deliveries.Scan(r, storage.Range{}) {
			if len(group) > 0 && group[0].Letter != delivery.Letter {
				if !yield(group[0].Letter, group) {
					return
				}
				group = nil
			}
			group = append(group, delivery)
		}
		if len(group) > 0 {
			yield(group[0].Letter, group)
		}
	}
}

// Delete removes a letter and its deliveries from the log, provided that all of them are settled.
func Delete(tx *storage.Tx, letter uint64) {
	deliveries := Of(tx, letter)
	if slices.ContainsFunc(deliveries, func(d *Delivery) bool { return !d.IsSettled() }) {
		return
	}
	for _, delivery := range deliveries {
		Deliveries.Delete(tx, delivery.key())
	}
	letters.Delete(tx, letterKey(letter))
}
