package history

import (
	"sync"

	"github.com/wftui/wftui/core/site/content"
)

// A page passes from a step's draft to the commit loop and on to delivery, and each reads it through a
// transaction of its own. Unpacking it is most of what that costs, so they share the latest results.

const (
	// cacheBytes bounds the memory that one generation of the cache takes.
	cacheBytes = 12 << 20
	// Decoded nodes take about this many times their encoded size.
	decodedFactor = 4
)

// cacheKey goes by content. A Ref would not do: a rollback or a restore gives it to other nodes.
type cacheKey struct {
	hash [16]byte
	sum  uint64
	name string
}

type nodeCache struct {
	mu            sync.Mutex
	recent, older map[cacheKey]content.LazyTree
	bytes         int // of recent
}

var lately nodeCache

func (v *Revision) cacheKey() cacheKey { return cacheKey{v.Hash, v.Body.Sum, nameAt(v.Path)} }

func (c *nodeCache) get(v *Revision) content.LazyTree {
	key := v.cacheKey()
	c.mu.Lock()
	defer c.mu.Unlock()
	if root := c.recent[key]; root != nil {
		return root
	}
	return c.older[key]
}

func (c *nodeCache) put(v *Revision, root content.LazyTree) {
	const entryBytes = 1024 // so that many small documents count too
	bytes := v.Body.Size + entryBytes
	if _, isDecoded := root.(*content.Node); isDecoded {
		bytes = decodedFactor*v.Body.Size + entryBytes
	}
	if bytes > cacheBytes {
		return
	}
	key := v.cacheKey()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.recent == nil || c.bytes > cacheBytes {
		c.older, c.recent, c.bytes = c.recent, make(map[cacheKey]content.LazyTree, len(c.recent)), 0
	}
	c.recent[key] = root
	c.bytes += bytes
}
