package gate

import (
	"slices"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Protection

// Protection limits the models that may publish and withdraw at and below a path. The nearest counts.
type Protection struct {
	Path   string
	Models []string
}

// Protections is keyed by path.
var Protections = storage.NewTable("protection", func(p *Protection) string { return p.Path })

// protections is the whole table, which is short, read once for a manifest.
type protections []*Protection

func loadProtections(r storage.Reader) (all protections) {
	for _, protection := range Protections.Scan(r, storage.Range{}) {
		all = append(all, protection)
	}
	return all
}

// over returns the nearest protection at or above a path, or nil.
func (all protections) over(path string) *Protection {
	for _, protection := range slices.Backward(all) { // a path sorts after those above it
		if content.Within(path, protection.Path) {
			return protection
		}
	}
	return nil
}
