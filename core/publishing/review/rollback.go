package review

import "github.com/wftui/wftui/core/publishing/manifest"

// ClearRollback decides on entries that bring back what was live before. They were cleared once, so they
// need no approval, but rights, protections and refusals hold. An open review is about a later draft,
// and does not keep a live page from being mended.
func ClearRollback(c Case) (Clearance, error) {
	holds := make(map[string][]Hold, len(c.Holds))
	isLive := map[uint64]bool{} // by document, at whatever address
	for _, entry := range c.Manifest.Entries {
		isLive[entry.Document] = isLive[entry.Document] || entry.Live != ""
	}
	for _, entry := range c.Manifest.Entries {
		for _, hold := range c.Holds[entry.Path] {
			if hold.Kind != InReview || entry.Action == manifest.Publish && (!isLive[entry.Document] || hold.Revision == entry.Revision) {
				holds[entry.Path] = append(holds[entry.Path], hold)
			}
		}
	}
	c.Holds = holds
	clearance, err := Clear(c)
	clearance.grounds.Cause = ByRollback
	return clearance, err
}
