package report

import (
	"fmt"
	"iter"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

const blockNumbers storage.Sequence = "purged summaries"

var blocks = storage.NewTable("purged summaries", func(b *block) string { return storage.Ascending(b.Number) })

// Neighbouring summaries differ little, so compression is what lets a purge give nearly all the space back.
// With fixed options, neither constructor can fail.
var (
	packer = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1<<17))
		return encoder
	})
	unpacker = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil)
		return decoder
	})
)

// Keep stores what reports need of some ended instances, given oldest first. It belongs in the change that deletes them.
func Keep(tx *storage.Tx, models *catalog.Catalog, ended []*flow.Instance) {
	if len(ended) == 0 {
		return
	}
	kept := &block{Number: blockNumbers.Next(tx), First: ended[0].ID, Last: ended[len(ended)-1].ID}
	z := newSummarizer(tx, models, ended[0].Ended) // nothing in them waits, so the time does not matter
	var encoded []byte
	for _, instance := range ended {
		var err error
		if encoded, err = z.summarize(instance).MarshalMsg(encoded); err != nil {
			storage.Fail(tx, err)
			return
		}
		if instance.Ended.After(kept.Ended) {
			kept.Ended = instance.Ended
		}
	}
	kept.Packed = packer().EncodeAll(encoded, nil)
	blocks.Insert(tx, kept)
}

// purged visits the summaries in the wanted blocks.
func purged(r storage.Reader, wanted func(*block) bool) iter.Seq[*summary] {
	return func(yield func(*summary) bool) {
		for _, b := range blocks.Scan(r, storage.Range{}) {
			if !wanted(b) {
				continue
			}
			encoded, err := unpacker().DecodeAll(b.Packed, nil)
			for err == nil && len(encoded) > 0 {
				s := new(summary)
				encoded, err = s.UnmarshalMsg(encoded)
				if err == nil && !yield(s) {
					return
				}
			}
			if err != nil {
				storage.Fail(r, fmt.Errorf("the summaries of the purged instances %d to %d: %w", b.First, b.Last, err))
				return
			}
		}
	}
}
