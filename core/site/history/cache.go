package history

import (
	"sync"

	"github.com/wftui/wftui/core/site/content"
)

// A page passes from a step's draft to the commit loop and on to delivery, and each reads it through a
// transaction of its own. Decoding is most of what that costs, so they share the latest results.

// cacheBytes bounds one generation of the cache, in encoded bytes. Decoded, they take about four times that.
const cacheBytes = 3 << 20

// cacheKey goes by content. A Ref would not do: a rollback or a restore gives it to other nodes.
type cacheKey struct {
	hash [16]byte
	sum  uint64
	name string
}

type nodeCache struct {
	mu            sync.Mutex
	recent, older map[cacheKey]*content.Node
	bytes         int // of recent
}

var decoded nodeCache

func (v *Revision) cacheKey() cacheKey { return cacheKey{v.Hash, v.Body.Sum, nameAt(v.Path)} }

func (c *nodeCache) get(v *Revision) *content.Node {
	key := v.cacheKey()
	c.mu.Lock()
	defer c.mu.Unlock()
	if root := c.recent[key]; root != nil {
		return root
	}
	return c.older[key]
}

func (c *nodeCache) put(v *Revision, root *content.Node) {
	const entryBytes = 256 // so that many small documents count too
	if v.Body.Size > cacheBytes {
		return
	}
	key := v.cacheKey()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.recent == nil || c.bytes > cacheBytes {
		c.older, c.recent, c.bytes = c.recent, make(map[cacheKey]*content.Node, len(c.recent)), 0
	}
	c.recent[key] = root
	c.bytes += v.Body.Size + entryBytes
}
