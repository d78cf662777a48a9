package bulk

import (
	"iter"
	"slices"

	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple pathSheet statusSheet mark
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

// sheetSize payloads share a record, so that a commit which moves hundreds of them writes a few keys.
const sheetSize = 64

// pathSheet is part of the frozen selection.
type pathSheet struct {
	Run    uint64
	Number int
	Paths  []string
}

// statusSheet changes, and so is kept apart from the paths.
type statusSheet struct {
	Run    uint64
	Number int
	Marks  []mark
}

type mark struct {
	Instance  uint64
	Status    Status
	Retries   uint8 // used up by the run itself
	HasFailed bool  // ever, so that it has a Failure
}

func sheetKey(run uint64, number int) string {
	return storage.Ascending(run) + storage.Ascending(uint64(number))
}

var (
	pathSheets   = storage.NewTable("run paths", func(s *pathSheet) string { return sheetKey(s.Run, s.Number) })
	statusSheets = storage.NewTable("run statuses", func(s *statusSheet) string { return sheetKey(s.Run, s.Number) })

	activeSheets = statusSheets.Index("active", func(s *statusSheet, keys *storage.Keys) {
		if s.has(Active) {
			keys.Add(storage.Ascending(s.Run))
		}
	})
)

// Item is one of a run's payloads.
type Item struct {
	Number   int
	Payload  string
	Status   Status
	Instance uint64 // 0 without one
}

func freeze(tx *storage.Tx, run uint64, payloads []string) {
	for number := 0; number*sheetSize < len(payloads); number++ {
		paths := payloads[number*sheetSize : min((number+1)*sheetSize, len(payloads))]
		pathSheets.Insert(tx, &pathSheet{Run: run, Number: number, Paths: slices.Clone(paths)})
		statusSheets.Insert(tx, &statusSheet{Run: run, Number: number, Marks: make([]mark, len(paths))})
	}
}

func (s *statusSheet) items(r storage.Reader) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		paths := pathSheets.Get(r, sheetKey(s.Run, s.Number))
		for i := 0; paths != nil && i < len(s.Marks); i++ {
			if !yield(Item{Number: s.Number*sheetSize + i, Payload: paths.Paths[i], Status: s.Marks[i].Status, Instance: s.Marks[i].Instance}) {
				return
			}
		}
	}
}

func (s *statusSheet) has(status Status) bool {
	return slices.ContainsFunc(s.Marks, func(m mark) bool { return m.Status == status })
}

// itemsOf reads the paths of only those sheets that have one of the statuses.
func itemsOf(r storage.Reader, sheets iter.Seq2[string, *statusSheet], from int, statuses []Status) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		for _, sheet := range sheets {
			if !slices.ContainsFunc(statuses, sheet.has) {
				continue
			}
			for item := range sheet.items(r) {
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
	sheets := statusSheets.Scan(r, storage.Range{Prefix: storage.Ascending(run), From: sheetKey(run, from/sheetSize)})
	return itemsOf(r, sheets, from, statuses)
}

// ActiveItems visits the payloads that are being worked.
func ActiveItems(r storage.Reader, run uint64) iter.Seq[Item] {
	sheets := activeSheets.Scan(r, storage.Range{Prefix: storage.Fields(storage.Ascending(run))})
	return itemsOf(r, sheets, 0, []Status{Active})
}
