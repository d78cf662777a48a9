package manifest

import (
	"slices"
	"strings"
)

// Covers reports whether whoever has read m has seen all that later holds.
func (m *Manifest) Covers(later *Manifest) bool {
	return m.Subject == later.Subject && len(m.Unshown(later)) == 0 && m.ListsDeleted(later.Deletes)
}

// Withdraws reports whether the manifest lists the withdrawal of a path, or may later take down what it publishes there.
func (m *Manifest) Withdraws(path string) bool {
	return slices.ContainsFunc(m.Entries, func(e Entry) bool { return e.Path == path && (e.Action == Withdraw || m.ThenWithdraws) })
}

// ListsDeleted reports whether a reader of m has been told that all of some documents are deleted.
func (m *Manifest) ListsDeleted(documents []uint64) bool {
	return !slices.ContainsFunc(documents, func(document uint64) bool {
		_, listed := slices.BinarySearch(m.Deletes, document)
		return !listed
	})
}

// Unshown returns the entries of later that a reader of m has not been told of, and the references
// of m that later has lost.
func (m *Manifest) Unshown(later *Manifest) (unshown []Entry) {
	published := make(map[string]*Entry, len(m.Entries))
	withdrawnPaths, withdrawnDocuments := map[string]bool{}, map[uint64]bool{}
	for i := range m.Entries {
		entry := &m.Entries[i]
		if entry.Action == Publish {
			published[entry.Path] = entry
		}
		if entry.Action == Withdraw || m.ThenWithdraws {
			withdrawnPaths[entry.Path], withdrawnDocuments[entry.Document] = true, true
		}
	}
	for _, entry := range later.Entries {
		var shown bool
		switch earlier := published[entry.Path]; {
		case entry.IsIdle():
			shown = true // nothing happens to it
		case entry.Action == Publish:
			shown = earlier != nil && earlier.Revision == entry.Revision && slices.Equal(earlier.Children, entry.Children) &&
				earlier.TakenBack >= entry.TakenBack
		case entry.Reason == Part:
			shown = true // it comes down with its page, which is checked
		default:
			// Neither an edit nor a move gets a page out of a take-down that was agreed.
			shown = withdrawnPaths[entry.Path] || entry.Document != 0 && withdrawnDocuments[entry.Document]
		}
		if !shown {
			unshown = append(unshown, entry)
		}
	}
	return append(unshown, m.lostReferences(later)...)
}

// lostReferences returns the assets and fragments that m was to publish, and that later still links to and
// cannot find. Its pages would go live broken.
func (m *Manifest) lostReferences(later *Manifest) (lost []Entry) {
	if len(later.LeftOut) == 0 {
		return nil
	}
	listed := make(map[string]bool, len(later.Entries))
	for _, entry := range later.Entries {
		listed[entry.Path] = true
	}
	for _, entry := range m.Entries {
		// A link to what is missing keeps its selectors and its extension.
		isMissed := func(o Omission) bool {
			return o.Why == Withheld && (o.Path == entry.Path || strings.HasPrefix(o.Path, entry.Path+"."))
		}
		if entry.Reason == Referenced && !entry.Unchanged && !listed[entry.Path] && slices.ContainsFunc(later.LeftOut, isMissed) {
			lost = append(lost, entry)
		}
	}
	return lost
}
