package flow

import (
	"strings"

	"github.com/wftui/wftui/core/text"
)

// CauseOf is a failure's message without what is particular to its payload, so that failures can be
// grouped. Counters are keyed by it, which makes it part of the stored format.
func CauseOf(message, payload string) string {
	const longest = 200
	firstLine, _, _ := strings.Cut(strings.ReplaceAll(message, payload, "<payload>"), "\n")
	return text.Line(strings.ToValidUTF8(firstLine[:min(len(firstLine), longest)], ""))
}

// Problem is why an instance needs an administrator.
type Problem struct {
	Step  string // that failed; "" for a stale instance
	Cause string
}

// Problem reports whether the instance is stale or runs with a failed step, and why.
func (i *Instance) Problem() (Problem, bool) {
	if i.State == Stale {
		return Problem{Cause: CauseOf(i.Reason, i.Payload)}, true
	}
	if failed := i.First(ForRepair); failed != nil && i.State == Running {
		return Problem{Step: failed.Step, Cause: CauseOf(failed.Error, i.Payload)}, true
	}
	return Problem{}, false
}
