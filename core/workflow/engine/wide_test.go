package engine_test

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/plugins/sdk"
)

// and returns an `and` of so many branches with these steps, in which # is the branch's number.
func and(branches int, steps string) string {
	written := make([]string, branches)
	for i := range written {
		written[i] = "{steps: [" + strings.ReplaceAll(steps, "#", fmt.Sprint(i)) + "]}"
	}
	return "{and: [" + strings.Join(written, ", ") + "]}"
}

func TestEveryBranchOfAWideAndRunsOnce(t *testing.T) {
	const branches = 150
	var calls atomic.Int32
	for _, way := range ways {
		t.Run(way.name, func(t *testing.T) {
			calls.Store(0)
			w := servicetest.New(t, counting(&calls))
			got := way.run(w, and(branches, "{process: tally}, {process: set, args: {branch#: done}}")+", "+count, w.Page(page, "Page"))
			want(t, "failure", got, "")
			want(t, "calls", calls.Load(), branches)
			props := w.Props(page)
			for i := range branches {
				want(t, fmt.Sprint("branch ", i), props[fmt.Sprint("branch", i)].String(), "done")
			}
			want(t, "the step after the join", props["count"].String(), "1")
		})
	}
}

func TestOneBadResultAmongManyBranchesFailsOnlyItsOwn(t *testing.T) {
	const branches = 40
	stray := sdk.Step("stray", "Stray", func(_ context.Context, job *sdk.Job, args struct {
		Branch int `arg:"branch"`
	}) error {
		job.SetProp(fmt.Sprint("branch", args.Branch), "done")
		if args.Branch == 17 {
			job.Route("nowhere")
		}
		return nil
	})
	for _, way := range ways {
		t.Run(way.name, func(t *testing.T) {
			w := servicetest.New(t, stray)
			wantFailure(t, way.run(w, and(branches, "{process: stray, args: {branch: #}}"), w.Page(page, "Page")), `the route "nowhere"`)
			props := w.Props(page)
			for i := range branches {
				want(t, fmt.Sprint("the edit of branch ", i), !props[fmt.Sprint("branch", i)].IsNull(), i != 17)
			}
		})
	}
}

func TestAWideAndOfContainersJoins(t *testing.T) {
	w := servicetest.New(t)
	w.Sync("id: child\nsteps: [" + count + "]")
	instance := w.Start(w.Admin, w.Sync("id: m\nsteps: ["+and(40, "{container: child}")+"]"), w.Page(page, "Page"))
	want(t, "state", instance.State, api.Completed)
	want(t, "count", w.Props(page)["count"].String(), "40")
}

func BenchmarkWideAnd(b *testing.B) {
	for _, step := range []struct{ name, source string }{
		{"noop", "{process: noop}"}, {"set", "{process: set, args: {last: #}}"}, {"container", "{container: child}"},
	} {
		for _, way := range ways[:3] {
			for _, branches := range []int{400, 4000} {
				b.Run(fmt.Sprint(step.name, "/", way.name, "/", branches), func(b *testing.B) {
					w := servicetest.New(b)
					w.Sync("id: child\nsteps: [{process: noop}]")
					model := w.Sync(way.header + "id: m\nsteps: [" + and(branches, step.source) + "]")
					w.Page(page, "Page")
					b.ReportAllocs()
					for b.Loop() {
						if failure := way.start(w, model, page); failure != "" {
							b.Fatal(failure)
						}
					}
				})
			}
		}
	}
}

func TestAWideLoopThatNeverWaitsIsStoppedByItsSteps(t *testing.T) {
	w := servicetest.New(t)
	loop := "{id: top, process: noop}, " + and(1000, "{or: [{default: true, steps: []}]}") + ", {goto: top, when: 'true'}"
	wantFailure(t, ways[2].run(w, loop, w.Page(page, "Page")), "the limit of 250000 steps")
}

func TestALoopSharesItsStepsWithContainersThatEndAtOnce(t *testing.T) {
	w := servicetest.New(t)
	w.Sync("id: child\nsteps: [" + and(1000, "{or: [{default: true, steps: []}]}") + "]")
	loop := "{id: top, container: child}, {goto: top}"
	wantFailure(t, ways[0].run(w, loop, w.Page(page, "Page")), "its containers reached the limit of 250000 steps")
}

func TestContainersThatMultiplyAreRefusedAtTheStart(t *testing.T) {
	w := servicetest.New(t)
	w.Sync("id: level0\nsteps: [{process: noop}]")
	for level := range 3 {
		w.Sync(fmt.Sprintf("id: level%d\nsteps: [%s]", level+1, and(40, fmt.Sprintf("{container: level%d}", level))))
	}
	want(t, "1,640 descendants", w.Start(w.Admin, "level2", w.Page(page, "Page")).State, api.Completed)
	_, err := api.Start.Call(t.Context(), w.Admin, api.StartRequest{Model: "level3", Payload: page})
	wantFailure(t, fmt.Sprint(err), "more than 50000 instances")
}

func TestAnEndlessHistoryIsShownOnlyInPart(t *testing.T) {
	w := servicetest.New(t)
	round := and(1000, "{or: [{default: true, steps: []}]}") + ", {id: pause, wait: 1m}"
	model := w.Sync("id: m\nsteps: [{id: top, process: noop}, " + round + ", {goto: top}]")
	id := w.Start(w.Admin, model, w.Page(page, "Page")).ID
	for range 70 {
		w.Advance(time.Minute)
	}
	history := w.Show(id).History
	if len(history) < 45_000 || len(history) > 50_000 || history[len(history)-1].Step != "pause" {
		t.Errorf("got %d entries, the last of which is %+v", len(history), history[len(history)-1])
	}
}
