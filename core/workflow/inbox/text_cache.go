package inbox

import (
	"cmp"
	"fmt"
	"iter"
	"sync"
	"time"

	"github.com/wftui/wftui/storage"
)

const (
	maxCachedBytes = 64 << 20 // the texts of about 150,000 tasks
	cacheLifetime  = 5 * time.Minute
)

// TextCache keeps the texts that searches have read, since fetching them takes far longer than looking through
// them. It knows them by their sums, so no write has to tell it. The zero value is empty.
type TextCache struct {
	mu     sync.Mutex
	blocks map[textKey]*textBlock // never changed, only replaced
	expiry *time.Timer
}

type textKey struct{ number, sum uint64 }

func (c *TextCache) current() map[textKey]*textBlock {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.blocks
}

// replace keeps some blocks until there has been no search for a while.
func (c *TextCache) replace(blocks map[textKey]*textBlock) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.blocks = blocks
	if c.expiry != nil {
		c.expiry.Stop()
	}
	if len(blocks) > 0 {
		c.expiry = time.AfterFunc(cacheLifetime, func() { c.replace(nil) })
	}
}

// textReader gives one search the texts of each block in turn.
type textReader struct {
	r      storage.Reader
	cached map[textKey]*textBlock
	kept   map[textKey]*textBlock // for the next search
	bytes  int                    // of those

	at    textKey
	texts *textBlock // of that block; nil until they are needed

	// A scan of the table serves blocks that are missing one after another.
	next    func() (string, *textBlock, bool)
	stop    func()
	fetched bool // the scan stands at this block
	follows bool // it stands at the one before
}

func newTextReader(r storage.Reader, cache *TextCache) *textReader {
	cached := cache.current()
	return &textReader{r: r, cached: cached, kept: make(map[textKey]*textBlock, len(cached)), stop: func() {}}
}

// advance moves on to the next block.
func (t *textReader) advance(block *rowBlock) {
	t.at, t.follows, t.fetched = textKey{block.Number, block.TextSum}, t.fetched, false
	t.texts = t.cached[t.at]
	t.keep()
}

// get returns the present block's texts. After a failure they are empty.
func (t *textReader) get() *textBlock {
	if t.texts != nil {
		return t.texts
	}
	if !t.follows {
		t.stop()
		t.next, t.stop = iter.Pull2(textBlocks.Scan(t.r, storage.Range{From: storage.Ascending(t.at.number)}))
	}
	_, t.texts, t.fetched = t.next()
	if t.texts == nil || t.texts.Number != t.at.number {
		storage.Fail(t.r, cmp.Or(t.r.Err(), fmt.Errorf("the inbox's index has no texts for block %d", t.at.number)))
		return new(textBlock)
	}
	t.keep()
	return t.texts
}

// keep takes the first blocks that fit. Each search reads all in order, so replacing them would never pay.
func (t *textReader) keep() {
	if t.texts != nil && t.bytes < maxCachedBytes {
		t.kept[t.at], t.bytes = t.texts, t.bytes+t.texts.Msgsize()
	}
}
