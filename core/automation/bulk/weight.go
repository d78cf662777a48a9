package bulk

import (
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
)

// Pages differ a hundredfold in size, so a count alone does not bound a run's memory.
const (
	// admitBytes is what the payloads that one commit begins may weigh. Their results queue ahead of the
	// next such commit, so this also keeps those from piling up.
	admitBytes = 2 << 20
	// activeBytes is what the active payloads may weigh where each is held in memory, which is under any
	// runner but the engine.
	activeBytes = 16 << 20
)

// fitting returns how many of the next payloads are light enough to begin now. It takes the active ones to
// weigh what these do. One alone always fits.
func (l ledger) fitting(run *Run, next []Item) int {
	admitted := 0
	for i, item := range next {
		bytes := l.weight(item.Payload)
		admitted += bytes
		if i > 0 && admitted > admitBytes || run.Runner != Engine && (run.Active+i)*bytes > activeBytes {
			return i
		}
	}
	return len(next)
}

func (l ledger) weight(payload string) int {
	if engine.IsURL(payload) {
		return 0
	}
	document, _ := content.Split(payload)
	if info := repository.Stat(l.Tx, document); info != nil {
		return info.Extent.Bytes
	}
	return 0
}
