package cluster_test

import (
	"slices"
	"testing"
	"time"

	"github.com/wftui/wftui/core/ops/cluster"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/memory/memtest"
)

// installed is a registry of steps that are never called.
type installed struct {
	step.Registry
	name string
}

func (i installed) Lookup(_ step.Kind, name string) (step.Handler, bool) { return nil, name == i.name }

// On a store with one owner, any other process counts as away.
const away storage.Process = 7

func TestAHandlerOnAServerThatIsAwayIsKnownButCannotBeCalled(t *testing.T) {
	db := memtest.Open(t)
	roster, err := cluster.NewRoster(db.DB, installed{name: "local"})
	db.Must(err)
	local, remote := cluster.Handler{Kind: step.KindStep, Name: "local"}, cluster.Handler{Kind: step.KindStep, Name: "remote"}
	db.Write(func(tx *storage.Tx) {
		cluster.Servers.Put(tx, &cluster.Server{Name: "there", Process: away, Handlers: []cluster.Handler{local, remote}})
	})
	if roster.Serving() || !roster.Known(step.KindStep, "remote") || roster.Known(step.KindRule, "remote") || roster.Can(away, remote) {
		t.Errorf("with a server away, the roster is %+v", roster.All()[0])
	}
	db.Write(func(tx *storage.Tx) { cluster.Servers.Put(tx, &cluster.Server{Name: "here", Process: db.Self()}) })
	if !roster.Serving() || !slices.Equal(roster.Able(local), []storage.Process{db.Self()}) || len(roster.Able(remote)) > 0 {
		t.Errorf("%v can call the local step, and %v the other", roster.Able(local), roster.Able(remote))
	}
}

func TestAServerIsForgottenAWeekAfterItFirstWentAway(t *testing.T) {
	db, left := memtest.Open(t), time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)
	db.Write(func(tx *storage.Tx) {
		cluster.Servers.Put(tx, &cluster.Server{Name: "gone", Process: away})
		cluster.Servers.Put(tx, &cluster.Server{Name: "back", Process: db.Self(), Left: left.Add(-time.Hour)})
		cluster.NoteAbsences(db.DB, tx, left)
		cluster.NoteAbsences(db.DB, tx, left.Add(time.Hour))
	})
	db.Read(func(r storage.Reader) {
		early, _ := cluster.Forgotten.Overdue(r, left.Add(cluster.Remembered-time.Second))
		due, _ := cluster.Forgotten.Overdue(r, left.Add(cluster.Remembered))
		if early != 0 || due != 1 {
			t.Errorf("%d servers are forgotten early, and %d in time", early, due)
		}
	})
}

func TestTheFirstProposalIsAgreedOn(t *testing.T) {
	db := memtest.Open(t)
	for _, proposed := range []string{"first", "second"} {
		db.Write(func(tx *storage.Tx) {
			if got := cluster.Agree(tx, "host key", []byte(proposed)); string(got) != "first" {
				t.Errorf("proposing %q gave %q", proposed, got)
			}
		})
	}
}
