package bulk

import (
	"iter"
	"slices"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple pathChunk statusChunk itemState
//msgp:ignore Item

// Status is what has become of one payload. Its numbers are stored.
type Status uint8

// The statuses.
const (
	Pending Status = iota
	Active
	Succeeded
	Failed
)

// Statuses lists every status.
var Statuses = []Status{Pending, Active, Succeeded, Failed}

func (s Status) String() string { return [...]string{"pending", "active", "succeeded", "failed"}[s] }

// chunkSize payloads share a record, so that a commit which moves hundreds of them writes a few keys.
const chunkSize = 64

// pathChunk is part of the frozen selection.
type pathChunk struct {
	Run       uint64
	Number    int
	Paths     []string
	Variables []data.Map // of each payload; nil in a run whose payloads have none of their own
}

// statusChunk holds what has become of a pathChunk's payloads. It is a record of its own, so that a
// change of status does not write the paths again.
type statusChunk struct {
	Run    uint64
	Number int
	States []itemState
}

type itemState struct {
	Instance  uint64
	Status    Status
	Retries   uint8 // used up by the run itself
	HasFailed bool  // ever, so that it has a Failure
}

func chunkKey(run uint64, number int) string {
	return storage.Ascending(run) + storage.Ascending(uint64(number))
}

var (
	pathChunks   = storage.NewTable("run paths", func(s *pathChunk) string { return chunkKey(s.Run, s.Number) })
	statusChunks = storage.NewTable("run statuses", func(s *statusChunk) string { return chunkKey(s.Run, s.Number) })

	activeChunks = statusChunks.Index("active", func(s *statusChunk, keys *storage.Keys) {
		if s.has(Active) {
			keys.Add(storage.Ascending(s.Run))
		}
	})
)

// Item is one of a run's payloads.
type Item struct {
	Number    int
	Payload   string
	Status    Status
	Instance  uint64   // 0 without one
	Variables data.Map // its own, from the list's further columns
}

func freeze(tx *storage.Tx, run uint64, payloads []string, own OwnVariables) {
	for number := 0; number*chunkSize < len(payloads); number++ {
		paths := payloads[number*chunkSize : min((number+1)*chunkSize, len(payloads))]
		pathChunks.Insert(tx, &pathChunk{Run: run, Number: number, Paths: slices.Clone(paths), Variables: own.of(paths)})
		statusChunks.Insert(tx, &statusChunk{Run: run, Number: number, States: make([]itemState, len(paths))})
	}
}

func (s *statusChunk) items(r storage.Reader) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		paths := pathChunks.Get(r, chunkKey(s.Run, s.Number))
		for i := 0; paths != nil && i < len(s.States); i++ {
			item := Item{Number: s.Number*chunkSize + i, Payload: paths.Paths[i], Status: s.States[i].Status, Instance: s.States[i].Instance}
			if i < len(paths.Variables) {
				item.Variables = paths.Variables[i]
			}
			if !yield(item) {
				return
			}
		}
	}
}

func (s *statusChunk) has(status Status) bool {
	return slices.ContainsFunc(s.States, func(state itemState) bool { return state.Status == status })
}

// itemsOf reads the paths of only those chunks that have one of the statuses.
func itemsOf(r storage.Reader, chunks iter.Seq2[string, *statusChunk], from int, statuses []Status) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		for _, chunk := range chunks {
			if !slices.ContainsFunc(statuses, chunk.has) {
				continue
			}
			for item := range chunk.items(r) {
				if item.Number >= from && slices.Contains(statuses, item.Status) && !yield(item) {
					return
				}
			}
		}
	}
}

// Items visits a run's payloads in order, from a number on: all of them, or those with these statuses.
func Items(r storage.Reader, run uint64, from int, statuses ...Status) iter.Seq[Item] {
	if len(statuses) == 0 {
		statuses = Statuses
	}
	chunks := statusChunks.Scan(r, storage.Range{Prefix: storage.Ascending(run), From: chunkKey(run, from/chunkSize)})
	return itemsOf(r, chunks, from, statuses)
}

// ActiveItems visits the payloads that are being worked.
func ActiveItems(r storage.Reader, run uint64) iter.Seq[Item] {
	chunks := activeChunks.Scan(r, storage.Range{Prefix: storage.Fields(storage.Ascending(run))})
	return itemsOf(r, chunks, 0, []Status{Active})
}
