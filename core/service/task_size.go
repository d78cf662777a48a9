package service

import (
	"cmp"
	"sync"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/publishing/gate"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/site/history"
	readable "github.com/wftui/wftui/core/site/prose"
	"github.com/wftui/wftui/core/workflow/engine"
)

// mostMeasuredEntries bounds the documents that are read, each time that a task is listed, to count its words.
const mostMeasuredEntries = 1000

// sizeOf counts the words that a task adds to and takes from what is public. It is nil for a task that
// changes nothing there, or too many documents.
func (in *view) sizeOf(task *engine.Review) *api.ChangeSize {
	if task.Manifest == nil || !task.Request.ChangesPublic() || !in.opensPayload(task.Task) {
		return nil
	}
	measured := 0
	for _, entry := range task.Manifest.Entries {
		if entry.Action == manifest.Publish && !entry.Unchanged {
			measured++
		}
	}
	if measured > mostMeasuredEntries {
		return nil
	}
	var size api.ChangeSize
	for _, entry := range task.Manifest.Entries {
		switch {
		case entry.Unchanged:
		case entry.Action == manifest.Withdraw:
			size.Kind = cmp.Or(size.Kind, api.ChangeRemoved)
		default:
			published, kind := in.liveRevision(entry), api.ChangeEdited
			if published.Number == 0 && entry.Reason == manifest.Requested {
				kind = api.ChangeNew
			}
			words := in.sizes.get([2]string{in.nameOf(published), entry.Revision}, func() readable.Size {
				return readable.Measure(readable.Blocks(history.Read(in.r, published)), readable.Blocks(history.Read(in.r, gate.RefOf(entry))))
			})
			size = api.ChangeSize{Kind: cmp.Or(size.Kind, kind), Added: size.Added + words.Added, Removed: size.Removed + words.Removed}
		}
	}
	if size.Kind == "" {
		return nil
	}
	return &size
}

// cache keeps results that consoles would otherwise work out at every refresh. The zero value is empty.
type cache[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]V
}

// cacheSize is when a cache starts afresh.
const cacheSize = 20_000

func (c *cache[K, V]) get(key K, find func() V) V {
	value, found := c.lookUp(key)
	if !found {
		value = find()
		c.put(key, value)
	}
	return value
}

func (c *cache[K, V]) lookUp(key K) (value V, found bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	value, found = c.values[key]
	return value, found
}

func (c *cache[K, V]) put(key K, value V) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.values == nil || len(c.values) >= cacheSize {
		c.values = map[K]V{}
	}
	c.values[key] = value
}
