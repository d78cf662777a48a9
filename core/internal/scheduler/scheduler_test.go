package scheduler_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/tinylib/msgp/msgp"

	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/memory/memtest"
)

var start = time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)

// job is due some minutes after the start. Its lane is the first letter of its name.
type job struct {
	name    string
	minutes int
}

func (j *job) due() time.Time { return start.Add(time.Duration(j.minutes) * time.Minute) }
func (j *job) Msgsize() int   { return msgp.StringPrefixSize + len(j.name) + msgp.IntSize }

func (j *job) MarshalMsg(b []byte) ([]byte, error) {
	return msgp.AppendInt(msgp.AppendString(b, j.name), j.minutes), nil
}

func (j *job) UnmarshalMsg(b []byte) (rest []byte, err error) {
	j.name, rest, err = msgp.ReadStringBytes(b)
	if err == nil {
		j.minutes, rest, err = msgp.ReadIntBytes(rest)
	}
	return rest, err
}

var (
	jobs  = storage.NewTable("job", func(j *job) string { return j.name })
	queue = scheduler.Declare(jobs, "jobs", (*job).due)
	lanes = scheduler.DeclareLanes(jobs, "lanes", func(j *job) string { return j.name[:1] }, (*job).due)
)

// rig is a processor that deletes each job, and passes its name on.
type rig struct {
	memtest.DB
	*scheduler.Processor[job]
	clock   *clockwork.FakeClock
	handled chan string
	failure error // of the next batch
}

func newRig(t *testing.T, queue *scheduler.Queue[job], stored ...job) *rig {
	r := &rig{DB: memtest.Open(t), clock: clockwork.NewFakeClockAt(start), handled: make(chan string, 1000)}
	r.add(stored...)
	r.Processor = queue.Run(scheduler.Env{DB: r.DB.DB, Clock: r.clock, Logger: slog.New(slog.DiscardHandler)}, r.handle)
	t.Cleanup(r.Close)
	return r
}

func (r *rig) add(added ...job) {
	r.Write(func(tx *storage.Tx) {
		for _, j := range added {
			jobs.Put(tx, &j)
		}
	})
}

func (r *rig) handle(_ context.Context, due []*job) error {
	if failure := r.failure; failure != nil {
		r.failure = nil
		return failure
	}
	return r.UpdateBehind(func(tx *storage.Tx) error {
		for _, j := range due {
			jobs.Delete(tx, j.name)
			tx.After(func() { r.handled <- j.name })
		}
		return nil
	})
}

func (r *rig) expectDue(t *testing.T, want ...string) {
	t.Helper()
	for more := true; more; {
		var err error
		more, err = r.CatchUp(t.Context())
		r.Must(err)
	}
	var got []string
	for len(r.handled) > 0 {
		got = append(got, <-r.handled)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("%q were handled, want %q", got, want)
	}
}

func TestRecordsAreHandledOnceWhenDueAndInOrderOfTime(t *testing.T) {
	r := newRig(t, queue, job{"late", 30}, job{"soon", 10}, job{"overdue", -5})
	r.expectDue(t, "overdue")
	r.add(job{"sooner", 5}, job{"soon", 40})
	r.clock.Advance(30 * time.Minute)
	r.expectDue(t, "sooner", "late")
	r.add(job{"backdated", -60})
	r.expectDue(t, "backdated")
	r.expectDue(t)
}

func TestABacklogOfManyBatchesIsWorkedOff(t *testing.T) {
	var backlog []job
	var names []string
	for i := range 700 {
		backlog, names = append(backlog, job{fmt.Sprintf("job %03d", i), 0}), append(names, fmt.Sprintf("job %03d", i))
	}
	newRig(t, queue, backlog...).expectDue(t, names...)
}

func TestAFailedBatchIsHandledAgain(t *testing.T) {
	r := newRig(t, queue, job{"a", 0}, job{"b", 60})
	r.failure = errors.New("not now")
	if _, err := r.CatchUp(t.Context()); err == nil {
		t.Error("the failure was not reported")
	}
	r.expectDue(t, "a")
}

func TestUntilScheduledOnlyRushedRecordsAreHandled(t *testing.T) {
	r := newRig(t, queue, job{"left over", -5}, job{"mine", 60}, job{"timer", 1})
	done := make(chan struct{})
	r.Rush("mine", storage.Urgent, func() { close(done) })
	<-done
	if first := <-r.handled; first != "mine" || len(r.handled) > 0 {
		t.Fatalf("%q and %d more were handled", first, len(r.handled))
	}
	r.Schedule()
	if second := <-r.handled; second != "left over" {
		t.Fatalf("%q was handled", second)
	}
	r.Must(r.clock.BlockUntilContext(t.Context(), 1))
	r.clock.Advance(time.Minute)
	if third := <-r.handled; third != "timer" {
		t.Errorf("%q was handled", third)
	}
}

func TestALaneHandlesAndCountsOnlyItsOwn(t *testing.T) {
	r := newRig(t, lanes.Lane("a"), job{"a1", -1}, job{"b1", -2}, job{"a2", 5})
	r.Read(func(view storage.Reader) {
		if count, _ := r.Overdue(view, start); count != 1 {
			t.Errorf("%d are overdue", count)
		}
	})
	r.expectDue(t, "a1")
}

func TestBackoffDoublesUpToAnHour(t *testing.T) {
	for failures, want := range map[int]time.Duration{0: 5 * time.Second, 1: 5 * time.Second, 3: 20 * time.Second, 11: time.Hour, 1000: time.Hour} {
		if got := scheduler.Backoff(failures); got != want {
			t.Errorf("after %d failures the wait is %v, want %v", failures, got, want)
		}
	}
}

func TestAfterAWaitHasRunOutNobodyWaitsUntilThingsAreQuickAgain(t *testing.T) {
	var limit scheduler.WaitLimit
	clock, released := clockwork.NewFakeClock(), make(chan string, 3)
	wait := func(name string) (done func()) { return limit.Wrap(clock, func() { released <- name }) }

	hung := wait("hung")
	clock.Advance(time.Minute)
	<-released
	hung()
	quick := wait("quick")
	if len(released) != 1 || <-released != "quick" {
		t.Fatal("a request waited for what had just hung, or one was released twice")
	}
	quick()
	wait("patient")
	if len(released) > 0 {
		t.Errorf("%q was released early", <-released)
	}
}
