package engine

import (
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple historyChunk

// historyChunkLength is how many entries an instance carries before they move out, so that the cost of a
// step does not grow with the history.
const historyChunkLength = 32

// historyChunk is a run of an instance's earlier history.
type historyChunk struct {
	Instance uint64
	First    int
	Entries  []flow.Entry
}

var historyChunks = storage.NewTable("history", func(c *historyChunk) string {
	return Key(c.Instance) + storage.Ascending(uint64(c.First))
})

// archive returns an instance that is about to be stored, without its history if that has grown long.
func archive(tx *storage.Tx, instance *flow.Instance) *flow.Instance {
	if len(instance.History) < historyChunkLength {
		return instance
	}
	historyChunks.Insert(tx, &historyChunk{Instance: instance.ID, First: instance.Archived, Entries: instance.History})
	shorter := *instance
	shorter.Archived, shorter.History = instance.Archived+len(instance.History), nil
	return &shorter
}

// Forget deletes an instance that has ended, with its history.
func (c *Change) Forget(instance *flow.Instance) {
	if instance.Archived > 0 {
		for key := range historyChunks.Scan(c.Tx, storage.Range{Prefix: Key(instance.ID)}) {
			historyChunks.Delete(c.Tx, key)
		}
	}
	Instances.Delete(c.Tx, Key(instance.ID))
}

// History returns all of an instance's history, oldest first.
func History(r storage.Reader, instance *flow.Instance) []flow.Entry {
	return historyFrom(r, instance, 0)
}

// RecentHistory is History without what came before about the last 50,000 entries. A loop that waits may
// run for ever, and showing its instance must not take all the memory there is.
func RecentHistory(r storage.Reader, instance *flow.Instance) []flow.Entry {
	const recent = 50_000
	return historyFrom(r, instance, max(0, instance.Archived+len(instance.History)-recent))
}

// historyFrom leaves out the chunks that begin before an entry.
func historyFrom(r storage.Reader, instance *flow.Instance, first int) []flow.Entry {
	if instance.Archived <= first {
		return instance.History
	}
	entries := make([]flow.Entry, 0, instance.Archived-first+len(instance.History))
	chunks := storage.Range{Prefix: Key(instance.ID), From: Key(instance.ID) + storage.Ascending(uint64(first))}
	for _, c := range historyChunks.Scan(r, chunks) {
		entries = append(entries, c.Entries...)
	}
	return append(entries, instance.History...)
}
