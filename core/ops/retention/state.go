package retention

import (
	"time"

	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple State Outcome
//msgp:newtime
//msgp:timezone utc

// State says when the next purge is due, and what the last one did.
type State struct {
	Cron, Timezone string // that Next follows from
	Next           time.Time
	Last           Outcome
}

// Outcome is what one purge did.
type Outcome struct {
	Time      time.Time
	Instances int
	Reclaimed int64  // bytes
	Archive   string // the file that has the instances
	Problem   string // why a scheduled purge failed
	Runs      int
	Emails    int
}

var (
	states    = storage.NewTable("purge", func(*State) string { return "" })
	duePurges = scheduler.Declare(states, "purges", func(s *State) time.Time { return s.Next })
)

// StateOf returns the workspace's state.
func StateOf(r storage.Reader) State {
	if state := states.Get(r, ""); state != nil {
		return *state
	}
	return State{}
}

func recordOutcome(tx *storage.Tx, outcome Outcome) {
	state := StateOf(tx)
	state.Last = outcome
	states.Put(tx, &state)
}
