package badger

import (
	"cmp"
	"slices"
	"time"

	"github.com/klauspost/compress/s2"

	"github.com/wftui/wftui/storage"
)

const (
	// Fewer short-lived writes than this in one commit are no sign of a busy store.
	worthBundling = 64
	// The buffer holds the whole lives of a thousand quick instances, and little more.
	mostBufferedWrites = 16 << 10
	mostBufferedBytes  = 8 << 20
	mostBundles        = 128 // under 256, since one byte of its key tells a bundle from the others
	largestBundle      = 1 << 20
	// Once the store is no longer busy, each commit writes back about so many writes.
	drainedAtOnce = 256
	// The store waits so long for such a commit before it makes empty ones, with pauses between them. A busy
	// store's commits can be 20 ms apart, and each empty one would cost it a sync.
	drainDelay = 50 * time.Millisecond
	drainPause = 5 * time.Millisecond
)

// buffer is a write-back buffer that is itself on disk.
//
// In a bulk run, nine in ten writes to the instances and their indexes are replaced within milliseconds, and
// Badger's cost is by the key. So a busy commit stores its short-lived writes as one bundle, in the same
// synced transaction as its others. A later commit deletes the bundle, and writes back to their own keys
// only the writes that have not been replaced. Until then, snapshots look into the bundles first.
//
// It belongs to whoever holds Store.writing.
type buffer struct {
	bundles       bundles
	writes, bytes int
	lastNumber    uint64
	// newest has the latest write to each key. The second pointer lets add replace one without copying its key.
	newest map[string]**bufferedWrite

	shortLived, rest []storage.Write // kept for their capacity
	compressed       []byte
}

// load takes up the bundles that a crash has left.
func (b *buffer) load(stored storage.Snapshot) error {
	var found []*bundle
	var damage error
	err := stored.Scan([]byte(bundlePrefix), []byte(bundlePrefix), func(_, value []byte) bool {
		var next *bundle
		next, damage = decodeBundle(value)
		found = append(found, next)
		return damage == nil
	})
	if err := cmp.Or(err, damage); err != nil {
		return err
	}
	slices.SortFunc(found, func(a, b *bundle) int { return cmp.Compare(a.number, b.number) })
	for _, next := range found {
		b.add(next)
	}
	return nil
}

// absorb returns what Badger is to commit in place of some writes. It is valid until the next call.
func (b *buffer) absorb(writes []storage.Write) []storage.Write {
	count, size := 0, 0
	for _, w := range writes {
		if storage.IsShortLived(w.Key) {
			count, size = count+1, size+len(w.Key)+len(w.Value)
		}
	}
	if len(b.bundles) == 0 && (count < worthBundling || size > largestBundle) {
		*b = buffer{}
		return writes
	}
	b.shortLived, b.rest = b.shortLived[:0], b.rest[:0]
	for _, w := range writes {
		if storage.IsShortLived(w.Key) {
			b.shortLived = append(b.shortLived, w)
		} else {
			b.rest = append(b.rest, w)
		}
	}
	var added *bundle
	if count > 0 {
		added = newBundle(b.lastNumber+1, b.shortLived, size)
		b.add(added)
	}
	keep := mostBufferedWrites
	if size > largestBundle { // too big to store, so it is written back now, and all that is older before it
		keep = 0
	} else if count < worthBundling { // the store is no longer busy
		keep = b.writes - drainedAtOnce
	}
	for len(b.bundles) > 0 && (b.writes > keep || b.bytes > mostBufferedBytes || len(b.bundles) > mostBundles) {
		b.writeBackOldest()
	}
	if added != nil && len(b.bundles) > 0 { // the newest is the last to go, so it is still there
		b.compressed = s2.Encode(b.compressed[:cap(b.compressed)], added.encoded)
		b.rest = append(b.rest, storage.Write{Key: added.key(), Value: b.compressed})
	}
	return b.rest
}

func (b *buffer) add(next *bundle) {
	if b.newest == nil {
		b.newest = map[string]**bufferedWrite{}
	}
	for i := range next.writes {
		w := &next.writes[i]
		newest := b.newest[string(w.Key)]
		if newest == nil {
			b.newest[string(w.Key)] = new(w)
			continue
		}
		// Badger will not hear of the earlier write, so the key is as new to it as it was then.
		(*newest).replaced, w.IsNew = true, (*newest).IsNew
		*newest = w
	}
	b.bundles = append(slices.Clip(b.bundles), next) // a copy, since snapshots share the list
	b.writes, b.bytes, b.lastNumber = b.writes+len(next.writes), b.bytes+len(next.encoded), next.number
}

func (b *buffer) writeBackOldest() {
	oldest := b.bundles[0]
	for i := range oldest.writes {
		w := &oldest.writes[i]
		if w.replaced {
			continue
		}
		delete(b.newest, string(w.Key))
		if !w.Delete || !w.IsNew { // a key that Badger never had needs no deleting
			b.rest = append(b.rest, w.Write)
		}
	}
	b.rest = append(b.rest, storage.Write{Key: oldest.key(), Delete: true})
	b.bundles = b.bundles[1:]
	b.writes, b.bytes = b.writes-len(oldest.writes), b.bytes-len(oldest.encoded)
}

// drain writes the whole buffer back. The caller holds s.writing.
func (s *Store) drain() (err error) {
	for err == nil && len(s.buffer.bundles) > 0 {
		err = s.commit(nil)
	}
	return err
}

// emptyBuffer is drain for a caller that does not hold s.writing.
func (s *Store) emptyBuffer() error {
	s.writing.Lock()
	defer s.writing.Unlock()
	return s.drain()
}

// drainAfter has an idle store empty its buffer bit by bit. The caller holds s.writing.
func (s *Store) drainAfter(delay time.Duration) {
	switch {
	case len(s.buffer.bundles) == 0:
	case s.draining == nil:
		s.draining = time.AfterFunc(delay, s.drainSome)
	default:
		s.draining.Reset(delay)
	}
}

func (s *Store) drainSome() {
	s.writing.Lock()
	defer s.writing.Unlock()
	// After an error the bundles are still on disk, and the next real commit reports it.
	if len(s.buffer.bundles) > 0 && s.commit(nil) == nil {
		s.drainAfter(drainPause)
	}
}

// closeBuffer leaves on disk, for the next start, what cannot be written back now.
func (s *Store) closeBuffer() {
	s.writing.Lock()
	defer s.writing.Unlock()
	if err := s.drain(); err != nil {
		s.buffer = buffer{}
		s.broken.Store(&err)
	}
}
