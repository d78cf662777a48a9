package manifest

// BeginsFamily reports whether an entry stands for a page or an asset of its own. Any other is a part, a picture
// or an old address of the entry that brings it along, and shares its fate.
func (e Entry) BeginsFamily() bool {
	return e.Reason != Part && e.Reason != Removed && e.Reason != Unused && e.Reason != Moved
}

// Families groups the entries: each that BeginsFamily, followed by those that share its fate. Withdrawals
// come first, so that a new file may take the name of one that goes.
func (m *Manifest) Families() [][]Entry {
	var families [][]Entry
	familyOf := make(map[string]int, len(m.Entries))
	for _, entry := range m.Entries {
		number, found := familyOf[entry.With]
		if !found || entry.BeginsFamily() {
			number = len(families)
			families = append(families, nil)
		}
		familyOf[entry.Path] = number
		families[number] = append(families[number], entry)
	}
	var withdrawals, publications [][]Entry
	for _, family := range families {
		if family[0].Action == Withdraw {
			withdrawals = append(withdrawals, family)
		} else {
			publications = append(publications, family)
		}
	}
	return append(withdrawals, publications...)
}
