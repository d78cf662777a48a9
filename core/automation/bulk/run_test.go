package bulk_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/plugins/sdk"
)

const count = `{process: set, args: {count: "${(props.count ?? 0) + 1}"}}`

// site is a workspace with some pages, and a step `probe` whose calls a test decides.
type site struct {
	*servicetest.Workspace
	t      *testing.T
	runner string
	pages  []string

	mu     sync.Mutex
	probe  func(ctx context.Context, page int) error
	probed []int // the pages, in the order of the calls
	keys   map[string]bool
}

func newSite(t *testing.T, runner string, pages int) *site {
	s := &site{t: t, runner: runner, keys: map[string]bool{}}
	s.Workspace = servicetest.New(t, sdk.Step("probe", "Probe", func(ctx context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		page := slices.Index(s.pages, job.Payload())
		s.mu.Lock()
		probe := s.probe
		s.probed, s.keys[job.Key()] = append(s.probed, page), true
		s.mu.Unlock()
		if probe == nil {
			return nil
		}
		return probe(ctx, page)
	}))
	for i := range pages {
		s.pages = append(s.pages, s.Page(fmt.Sprintf("/content/site/page-%03d", i), "Page"))
	}
	return s
}

func forEachRunner(t *testing.T, pages int, test func(s *site)) {
	for _, runner := range api.Runners {
		t.Run(runner, func(t *testing.T) { test(newSite(t, runner, pages)) })
	}
}

func (s *site) onProbe(probe func(ctx context.Context, page int) error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.probe = probe
}

// failOn has the probe fail for good, with a message, on the pages for which that is not "".
func (s *site) failOn(message func(page int) string) {
	s.onProbe(func(_ context.Context, page int) error {
		if why := message(page); why != "" {
			return sdk.Permanent(errors.New(why))
		}
		return nil
	})
}

func (s *site) request(plan api.RunPlan, steps ...string) api.StartRunRequest {
	plan.Model, plan.Runner = s.Sync("id: m\nsteps: ["+strings.Join(steps, ", ")+"]"), s.runner
	return api.StartRunRequest{RunPlan: plan, Paths: s.pages}
}

func (s *site) start(request api.StartRunRequest) api.Run {
	s.t.Helper()
	return servicetest.Call(s.Workspace, s.Admin, api.StartRun, request)
}

func (s *site) control(request api.ControlRunRequest) api.Run {
	s.t.Helper()
	return servicetest.Call(s.Workspace, s.Admin, api.ControlRun, request)
}

func (s *site) await(run api.Run) api.Run {
	s.t.Helper()
	return servicetest.Call(s.Workspace, s.Admin, api.AwaitRun, api.RunRequest{ID: run.ID})
}

func (s *site) want(what string, got, wanted any) {
	s.t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(wanted) {
		s.t.Errorf("%s: got %v, want %v", what, got, wanted)
	}
}

func (s *site) wantRun(run api.Run, state api.RunState, succeeded, failed, pending int) {
	s.t.Helper()
	const form = "%s with %d succeeded, %d failed, %d pending"
	s.want("the run", fmt.Sprintf(form, run.State, run.Succeeded, run.Failed, run.Pending), fmt.Sprintf(form, state, succeeded, failed, pending))
}

// counts returns each page's count, with "-" for none.
func (s *site) counts() (counts string) {
	for _, page := range s.pages {
		if count := s.Props(page)["count"]; count.IsNull() {
			counts += "-"
		} else {
			counts += count.String()
		}
	}
	return counts
}

func TestEachPayloadIsWorkedOnce(t *testing.T) {
	const pages = 150 // more than one record of statuses, and than one commit admits
	forEachRunner(t, pages, func(s *site) {
		request := s.request(api.RunPlan{}, count)
		request.Paths = append(slices.Clone(s.pages), s.pages[0])
		s.wantRun(s.start(request), api.RunCompleted, pages, 0, 0)
		s.want("counts", s.counts(), strings.Repeat("1", pages))
	})
}

func TestTheSerialRunnerKeepsTheOrder(t *testing.T) {
	s := newSite(t, "serial", 5)
	request := s.request(api.RunPlan{}, "{process: probe}")
	request.Paths = []string{s.pages[3], s.pages[0], s.pages[4], s.pages[1]}
	s.start(request)
	s.want("order", s.probed, []int{3, 0, 4, 1})
}

func TestARetryGoesOnFromTheFailedStep(t *testing.T) {
	forEachRunner(t, 6, func(s *site) {
		s.Sync("id: child\nsteps: [{process: probe}]")
		s.failOn(func(page int) string { return map[int]string{1: "too long", 2: "too long", 4: "no title"}[page] })
		run := s.start(s.request(api.RunPlan{}, count, "{container: child}", count))
		s.wantRun(run, api.RunCompleted, 3, 3, 0)
		s.want("causes", run.Failures, []api.FailureGroup{{Step: "probe", Cause: "too long", Count: 2}, {Step: "probe", Cause: "no title", Count: 1}})
		s.want("counts", s.counts(), "211212")

		s.onProbe(nil)
		s.Restart()
		s.wantRun(s.control(api.ControlRunRequest{ID: run.ID, Action: api.ActionRetry, Cause: "long"}), api.RunCompleted, 5, 1, 0)
		s.want("counts after retrying one cause", s.counts(), "222212")
		s.want("idempotency keys", len(s.keys), 6)
	})
}

func TestARunUsesUpItsOwnRetries(t *testing.T) {
	forEachRunner(t, 1, func(s *site) {
		s.failOn(func(int) string { return "down" })
		s.wantRun(s.start(s.request(api.RunPlan{Retries: 2}, count, "{process: probe}")), api.RunCompleted, 0, 1, 0)
		s.want("calls", len(s.probed), 3)
		s.want("counts", s.counts(), "1")
	})
}

func TestAMissingPayloadFailsAlone(t *testing.T) {
	forEachRunner(t, 3, func(s *site) {
		request := s.request(api.RunPlan{Trial: 1}, count)
		run := s.start(request)
		servicetest.Call(s.Workspace, s.Admin, api.RemoveNode, api.RemoveRequest{Path: s.pages[1]})
		run = s.control(api.ControlRunRequest{ID: run.ID, Action: api.ActionResume})
		s.wantRun(run, api.RunCompleted, 2, 1, 0)
		s.want("cause", run.Failures[0].Cause, "there is no node at <payload>")
	})
}

func TestATrialStopsAndResumes(t *testing.T) {
	forEachRunner(t, 5, func(s *site) {
		run := s.start(s.request(api.RunPlan{Trial: 2}, count))
		s.wantRun(run, api.RunStopped, 2, 0, 3)
		s.want("counts", s.counts(), "11---")
		s.wantRun(s.control(api.ControlRunRequest{ID: run.ID, Action: api.ActionResume}), api.RunCompleted, 5, 0, 0)
		s.want("counts", s.counts(), "11111")
	})
}

func TestTooManyFailuresStopARun(t *testing.T) {
	forEachRunner(t, 30, func(s *site) {
		s.failOn(func(int) string { return "down" })
		run := s.start(s.request(api.RunPlan{InFlight: 1, FailureShare: 0.5}, "{process: probe}"))
		s.wantRun(run, api.RunStopped, 0, 10, 20)
		s.want("reason", run.Reason, "10 of 10 payloads failed, more than 50%")
	})
}

func TestAStoppedRunFinishesWhatIsActiveAndBeginsNoMore(t *testing.T) {
	forEachRunner(t, 4, func(s *site) {
		entered, release := make(chan struct{}, 4), make(chan struct{})
		s.onProbe(func(context.Context, int) error {
			entered <- struct{}{}
			<-release
			return nil
		})
		request := s.request(api.RunPlan{InFlight: 1}, "{process: probe}", count)
		request.NoWait = true
		run := s.start(request)
		<-entered
		s.want("active", s.control(api.ControlRunRequest{ID: run.ID, Action: api.ActionStop, NoWait: true}).Active, 1)
		close(release)
		s.wantRun(s.await(run), api.RunStopped, 1, 0, 3)

		repeat := s.start(api.StartRunRequest{Repeat: run.ID})
		s.wantRun(repeat, api.RunCompleted, 4, 0, 0)
		_, err := api.ControlRun.Call(s.t.Context(), s.Admin, api.ControlRunRequest{ID: run.ID, Action: api.ActionResume})
		s.want("resuming the run that was replaced", fault.CodeOf(err), fault.Conflict)
	})
}

func TestAPayloadTimesOut(t *testing.T) {
	forEachRunner(t, 1, func(s *site) {
		s.onProbe(func(ctx context.Context, _ int) error {
			for ctx.Err() == nil { // the driver may set its deadline after the step has begun
				s.Clock.Advance(time.Second)
				runtime.Gosched()
			}
			return ctx.Err()
		})
		run := s.start(s.request(api.RunPlan{Timeout: "30s"}, count, "{process: probe}"))
		s.wantRun(run, api.RunCompleted, 0, 1, 0)
		s.want("cause", run.Failures, []api.FailureGroup{{Step: "probe", Cause: "timed out after 30s", Count: 1}})
		s.want("counts", s.counts(), "1")
	})
}

func TestRestartsSkipNoPayloadAndDoubleNoEdit(t *testing.T) {
	const pages = 120
	forEachRunner(t, pages, func(s *site) {
		reached := make(chan struct{}, 10*pages)
		s.onProbe(func(_ context.Context, page int) error {
			if page%30 == 10 {
				reached <- struct{}{}
			}
			return nil
		})
		request := s.request(api.RunPlan{InFlight: 1}, count, "{process: probe}", count)
		request.NoWait = true
		run := s.start(request)
		for range 3 {
			<-reached
			s.Restart()
			s.Schedule()
		}
		s.wantRun(s.await(run), api.RunCompleted, pages, 0, 0)
		s.want("counts", s.counts(), strings.Repeat("2", pages))
	})
}

func TestADryRunForeseesAndStoresNothing(t *testing.T) {
	s := newSite(t, "engine", 2)
	s.failOn(func(page int) string { return map[int]string{1: "no title"}[page] })
	request := s.request(api.RunPlan{}, count, `{id: call, process: http, args: {url: "http://example.invalid/"}}`, "{process: probe}", "{id: review, participant: admin}")
	request.DryRun = true
	samples := s.start(request).Samples
	s.want("changes", len(samples[0].Changes), 1)
	s.want("skipped", samples[0].Skipped, []string{"call"})
	s.want("waits at", samples[0].WaitsAt, "review")
	s.want("failure", samples[1].Failure, &api.Failure{Step: "probe", Message: "no title"})
	s.want("counts", s.counts(), "--")
	s.want("tasks", len(s.Inbox(s.Admin)), 0)
}

func TestOnlyTheEngineRunnerWaitsForPeople(t *testing.T) {
	forEachRunner(t, 1, func(s *site) {
		run, err := api.StartRun.Call(s.t.Context(), s.Admin, s.request(api.RunPlan{}, "{participant: admin}", count))
		if s.runner != "engine" {
			s.want("the refusal", fault.CodeOf(err), fault.Invalid)
			return
		}
		s.Must(err)
		s.want("active", run.Active, 1)
		s.Complete(s.Admin, "")
		s.wantRun(s.await(run), api.RunCompleted, 1, 0, 0)
	})
}

func TestARunCanPurgeItsCompletedInstances(t *testing.T) {
	s := newSite(t, "engine", 3)
	s.failOn(func(page int) string { return map[int]string{1: "down"}[page] })
	s.wantRun(s.start(s.request(api.RunPlan{Purge: true}, "{process: probe}")), api.RunCompleted, 2, 1, 0)
	left := servicetest.Call(s.Workspace, s.Admin, api.ListInstances, api.ListInstancesRequest{}).Items
	if len(left) != 1 || left[0].Payload != s.pages[1] {
		t.Errorf("these instances are left: %+v", left)
	}
}
