package live

import (
	"time"

	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple Stage stagedPath

// Stage is a change of what is public that is too big for one commit. It has three phases.
//
//  1. ApplyStaged writes it in pieces, which nobody sees. No other writer waits: one that touches a staged
//     path spoils the stage, which is then thrown away.
//  2. ShowStage makes all of it public in one small commit. Readers lay it over the publications from then on.
//  3. TidyStage moves it into the publications, in pieces, and queues its deliveries.
//
// Each piece is a commit that records how far the stage has come, so any process can go on after a crash.
// There is at most one.
type Stage struct {
	Release string // that it belongs to
	Shown   bool
	Spoiled bool

	// Its rows in the log have the numbers from FirstRow to LastRow. Those lie far ahead of Decisions until
	// it is shown, so that they come after every row that was written meanwhile.
	FirstRow, LastRow uint64

	Added  int    // publications, less withdrawals, among its staged paths
	Tidied string // the position in stagedByRank up to which it has been tidied
}

// stagedPath is what a stage does to one path.
type stagedPath struct {
	Path        string
	Publication *Publication // nil if it is withdrawn
	Former      Former
	Rank        uint8 // see Delivery
}

var (
	stages          = storage.NewTable("live stage", func(*Stage) string { return "" }).Remembered()
	stagedPaths     = storage.NewTable("live staged path", func(s *stagedPath) string { return s.Path })
	stagedAddresses = storage.NewTable("live staged address", func(a *address) string { return storage.Ascending(a.Document) })
	stagedByRank    = stagedPaths.Index("rank", func(s *stagedPath, keys *storage.Keys) { keys.Add(storage.Ascending(uint64(s.Rank))) })
)

// rowGap is more decisions than can be made while a stage waits.
const rowGap = 1 << 32

// CurrentStage returns the stage, or nil.
func CurrentStage(r storage.Reader) *Stage { return stages.Get(r, "") }

// BeginStage begins a release's stage. There must be none.
func BeginStage(tx *storage.Tx, release string) {
	last := Decisions.Take(tx, 0) + rowGap
	stages.Put(tx, &Stage{Release: release, FirstRow: last + 1, LastRow: last})
}

// ApplyStaged is Apply for a piece of the stage. Now is when that is to be shown. All its rows get the time
// of the first, so that no moment of the log, and no commit to Git, has only some of them.
func ApplyStaged(tx *storage.Tx, clearance review.Clearance, now time.Time) error {
	stage := *CurrentStage(tx)
	if first := rows.Get(tx, storage.Descending(stage.FirstRow)); first != nil {
		now = first.Time
	}
	_, err := applier{tx: tx, clearance: clearance, now: now, stage: &stage}.apply()
	stages.Put(tx, &stage)
	return err
}

func (s *Stage) add(tx *storage.Tx, staged *stagedPath, earlier *Publication) {
	stagedPaths.Put(tx, staged)
	stagedFileUsers.replace(tx, nil, staged.Publication)
	s.Added += countOf(staged.Publication) - countOf(earlier)
	if staged.Publication != nil {
		stagedAddresses.Put(tx, &address{Document: staged.Publication.Ref.Document, Path: staged.Path})
	}
}

func countOf(p *Publication) int {
	if p == nil {
		return 0
	}
	return 1
}

// ShowStage makes the stage public. It must not be spoiled.
func ShowStage(tx *storage.Tx) {
	stage := *CurrentStage(tx)
	stage.Shown = true
	stages.Put(tx, &stage)
	Decisions.Take(tx, stage.LastRow-Decisions.Take(tx, 0))
}

// SpoilStage has the stage thrown away, unless it is shown or there is none.
func SpoilStage(tx *storage.Tx) {
	if stage := CurrentStage(tx); stage != nil && !stage.Shown && !stage.Spoiled {
		spoiled := *stage
		spoiled.Spoiled = true
		stages.Put(tx, &spoiled)
	}
}

// Disturb says that something has happened to a path or a document which bears on its publication. If the
// stage has it, that was cleared on facts that no longer hold.
func Disturb(tx *storage.Tx, path string, document uint64) {
	if CurrentStage(tx) != nil && (stagedPaths.Get(tx, path) != nil || stagedAddresses.Get(tx, storage.Ascending(document)) != nil) {
		SpoilStage(tx)
	}
}

// makeWay gets the stage out of the way of an ordinary change, and returns the paths that this has queued.
func makeWay(tx *storage.Tx, entries []manifest.Entry, now time.Time) (queued []string) {
	if CurrentStage(tx) == nil {
		return nil
	}
	stage := *CurrentStage(tx)
	for _, entry := range entries {
		if !stage.Shown {
			Disturb(tx, entry.Path, entry.Document)
			continue
		}
		for _, path := range []string{entry.Path, AddressOf(tx, entry.Document)} {
			if staged := stagedPaths.Get(tx, path); staged != nil {
				stage.tidy(tx, staged, now)
				queued = append(queued, path)
			}
		}
	}
	if stage.Shown {
		stages.Put(tx, &stage)
	}
	return queued
}

// TidyStage does a piece of what is left of a stage that is shown or spoiled, and ends it with the last.
// It returns the paths that it has queued, in the order in which they are to be delivered.
func TidyStage(tx *storage.Tx, paths int, now time.Time) (queued []string) {
	stage := *CurrentStage(tx)
	var piece []*stagedPath
	for position, staged := range stagedByRank.Scan(tx, storage.Range{}.After(stage.Tidied)) {
		piece = append(piece, staged)
		stage.Tidied = position
		if len(piece) == paths {
			break
		}
	}
	for _, staged := range piece {
		stage.tidy(tx, staged, now)
		if stage.Shown {
			queued = append(queued, staged.Path)
		} else if stage.LastRow >= stage.FirstRow { // no path has more than one row
			rows.Delete(tx, storage.Descending(stage.LastRow))
			stage.LastRow--
		}
	}
	if len(piece) < paths {
		stages.Delete(tx, "")
	} else {
		stages.Put(tx, &stage)
	}
	return queued
}

func (s *Stage) tidy(tx *storage.Tx, staged *stagedPath, now time.Time) {
	stagedPaths.Delete(tx, staged.Path)
	stagedFileUsers.replace(tx, staged.Publication, nil)
	if staged.Publication != nil {
		stagedAddresses.Delete(tx, storage.Ascending(staged.Publication.Ref.Document))
	}
	if s.Shown {
		earlier := publications.Get(tx, staged.Path)
		s.Added -= countOf(staged.Publication) - countOf(earlier)
		staged.install(tx, earlier, s.Release, now)
	}
}

// install makes a path's change in the publications themselves, and queues its delivery.
func (s *stagedPath) install(tx *storage.Tx, earlier *Publication, release string, now time.Time) {
	queueDelivery(tx, Delivery{Path: s.Path, Former: s.Former, Release: release, Rank: s.Rank}, now)
	switch {
	case s.Publication == earlier:
	case s.Publication != nil:
		put(tx, s.Publication, earlier)
	default:
		publications.Delete(tx, s.Path)
		fileUsers.replace(tx, earlier, nil)
		forgetAddress(tx, earlier)
	}
}
