package flow_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/workflow/model"
)

// author writes random models. Every jump is guarded by a rule, so that the driver decides how often it is taken.
type author struct {
	*rand.Rand
	ids int
}

func randomModel(t *testing.T, random *rand.Rand) (*model.Model, string) {
	a := &author{Rand: random}
	source := "id: random\nsteps: " + strings.TrimSuffix(a.steps(0, nil), "]") + ", {id: " + publishStep + ", process: work}]"
	m, problems := model.Parse([]byte(source))
	if m == nil {
		t.Fatalf("%s\n%v", source, problems.Err())
	}
	return m, source
}

// steps writes a list whose jumps go to its own steps, or to those of the lists around it.
func (a *author) steps(depth int, targets []string) string {
	ids := make([]string, 1+a.IntN(4-depth))
	for i := range ids {
		a.ids++
		ids[i] = fmt.Sprint("s", a.ids)
	}
	targets = append(targets[:len(targets):len(targets)], ids...)
	steps := make([]string, len(ids))
	for i, id := range ids {
		steps[i] = fmt.Sprintf("{id: %s, %s}", id, a.step(id, depth, targets))
		if strings.HasSuffix(steps[i], "title: Routed}") {
			steps[i] += fmt.Sprintf(", {id: %sor, or: [{route: A, steps: %s}, {route: Reject, steps: []}]}", id, a.steps(depth+1, targets))
		}
	}
	return "[" + strings.Join(steps, ", ") + "]"
}

func (a *author) step(id string, depth int, targets []string) string {
	kinds := []func() string{
		func() string { return "process: work" },
		func() string { return "process: work, retry: {attempts: 2, backoff: 1h}" },
		func() string { return "participant: people" },
		func() string { return "participant: people, approvals: 2" },
		func() string {
			return "participant: people, timeout: [{after: 1h, reassign: leads}, {after: 3h, fail: true}]"
		},
		func() string {
			return `participant: "${'people'}", due: 1 business hour, timeout: {after: due, every: 2h, notify: leads}`
		},
		func() string { return "chooser: choose" },
		func() string { return "external: job, poll: 1h" },
		func() string { return "container: child" },
		func() string { return "wait: 2h" },
		func() string {
			if target := targets[a.IntN(len(targets))]; target != id {
				return "rule: jump, goto: " + target
			}
			return "process: work"
		},
	}
	if depth < 3 {
		branch := func() string { return a.steps(depth+1, targets) }
		and := func() string { return fmt.Sprintf("and: [{steps: %s}, {steps: %s}, {steps: []}]", branch(), branch()) }
		kinds = append(kinds, and, and,
			func() string {
				return fmt.Sprintf("or: [{rule: pick, steps: %s}, {default: true, steps: %s}]", branch(), branch())
			},
			func() string { return "participant: people, timeout: {after: 2h, route: A}, title: Routed" },
			func() string { return "chooser: choose, on_error: Reject, title: Routed" })
	}
	return kinds[a.IntN(len(kinds))]()
}
