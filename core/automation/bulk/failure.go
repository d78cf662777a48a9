package bulk

import (
	"cmp"
	"iter"
	"slices"
	"strconv"

	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false
//msgp:vartuple Failure
//msgp:ignore Group

// Failure is why a payload failed. It stays until the payload's next try has ended.
type Failure struct {
	Run     uint64
	Item    int
	Step    string // "" if it failed outside any step
	Message string
	Cause   string // the message without what is particular to this payload
	Retried bool   // the payload is pending or active again
	// Lineage is where a runner without instances goes on from, so that it repeats no edit.
	Lineage []*flow.Instance
}

var (
	failures = storage.NewTable("run failure", func(f *Failure) string { return chunkKey(f.Run, f.Item) })

	failuresPerCause = failures.Counter("cause", func(f *Failure, keys *storage.Keys) {
		if !f.Retried {
			keys.Add(strconv.FormatUint(f.Run, 10), f.Step, f.Cause)
		}
	})
)

// FailureOf returns why a payload last failed, or nil.
func FailureOf(r storage.Reader, run uint64, item int) *Failure {
	return failures.Get(r, chunkKey(run, item))
}

// Failures visits the failures of a run's failed payloads, in order.
func Failures(r storage.Reader, run uint64) iter.Seq[*Failure] {
	return func(yield func(*Failure) bool) {
		for _, failure := range failures.Scan(r, storage.Range{Prefix: storage.Ascending(run)}) {
			if !failure.Retried && !yield(failure) {
				return
			}
		}
	}
}

// failureIn returns why an instance, or one of its children, is not going to complete; or nil.
func failureIn(lineage ...*flow.Instance) *Failure {
	for _, instance := range lineage {
		if token := instance.First(flow.ForRepair); token != nil {
			return &Failure{Step: token.Step, Message: token.Error}
		}
		if instance.State == flow.Stale || instance.State == flow.Aborted && instance.Parent == 0 {
			return &Failure{Message: whyEnded(instance)}
		}
	}
	return nil
}

// whyEnded puts who terminated an instance before their comment, which may say little by itself.
func whyEnded(instance *flow.Instance) string {
	for _, entry := range slices.Backward(instance.History) {
		if entry.Kind == flow.WasTerminated && entry.Comment != "" {
			return cmp.Or(entry.Detail, "terminated by "+entry.By.User) + ": " + entry.Comment
		}
	}
	return instance.Reason
}

// Group is the failures that share a step and a cause.
type Group struct {
	Step, Cause string
	Count       int
}

// Groups returns a run's failures by cause, the commonest first. Among very many causes it looks only
// at some, since there is then no common one to find.
func Groups(r storage.Reader, run uint64) (groups []Group) {
	const examined = 10_000
	for fields, count := range failuresPerCause.Scan(r, strconv.FormatUint(run, 10)) {
		groups = append(groups, Group{Step: fields[1], Cause: fields[2], Count: count})
		if len(groups) == examined {
			break
		}
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return cmp.Compare(b.Count, a.Count) })
	return groups
}
