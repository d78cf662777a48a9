// Package task keeps what people have done with tasks, apart from the instances: the forms that they
// have begun to fill in, and each person's list of decisions.
package task

import (
	"iter"
	"slices"
	"time"

	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Decision
//msgp:newtime
//msgp:timezone utc

// Decision is a completed task, filed under whoever completed it.
type Decision struct {
	User     string
	Number   uint64 // given by RecordDecision
	Time     time.Time
	Instance uint64
	Token    int
	Model    string
	Title    string
	Payload  string
	Route    string
	Comment  string
	Revision string
}

const decisionNumbers storage.Sequence = "decision"

var (
	decisions           = storage.NewTable("decision", func(d *Decision) string { return storage.Fields(d.User) + storage.Descending(d.Number) })
	decisionsPerUser    = decisions.Counter("user", func(d *Decision, keys *storage.Keys) { keys.Add(d.User) })
	decisionsByInstance = decisions.Index("instance", func(d *Decision, keys *storage.Keys) { keys.Add(storage.Ascending(d.Instance)) })
)

// RecordDecision adds a decision to its user's list.
func RecordDecision(tx *storage.Tx, decision Decision) {
	decision.Number = decisionNumbers.Next(tx)
	decisions.Insert(tx, &decision)
}

// Decisions visits a user's decisions, newest first, each with the position that a later call can continue after.
func Decisions(r storage.Reader, user, after string) iter.Seq2[string, *Decision] {
	return decisions.Scan(r, storage.Range{Prefix: storage.Fields(user)}.After(after))
}

// CountDecisions returns the length of a user's list.
func CountDecisions(r storage.Reader, user string) int { return decisionsPerUser.Sum(r, user) }

// DecisionKeys names decisions, so that they can be looked for outside the change that deletes them.
type DecisionKeys []string

// DecisionsIn finds the decisions in some instances, whose ids are sorted.
func DecisionsIn(r storage.Reader, instances []uint64) DecisionKeys {
	return decisionsByInstance.FiledUnder(r, instances)
}

// Delete removes the decisions.
func (keys DecisionKeys) Delete(tx *storage.Tx) {
	decisions.Prefetch(tx, slices.Values(keys))
	for _, key := range keys {
		decisions.Delete(tx, key)
	}
}
