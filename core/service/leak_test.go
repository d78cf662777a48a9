package service_test

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/mail/sink"
	"github.com/wftui/wftui/storage"
)

var leakRounds = flag.Int("leak-rounds", 4, "how long TestALongRunLeaksNothing is")

// holdings is what the process holds.
type holdings struct{ goroutines, files, objects int }

func (o ordeal) held() holdings {
	// After a failed commit the commit loop drops its caches, whose filling would hide a leak.
	o.store.arm(1)
	_ = o.DB.Update(o.T.Context(), func(tx *storage.Tx) error { storage.Sequence("test").Next(tx); return nil })
	// A batch that was built on the failed one fails with it, and may take the next update along.
	o.until("commits succeed again", func() bool { return o.DB.Update(o.T.Context(), func(*storage.Tx) error { return nil }) == nil })
	files, err := os.ReadDir("/dev/fd")
	o.Must(err)
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return holdings{runtime.NumGoroutine(), len(files), int(memory.HeapObjects)}
}

// TestALongRunLeaksNothing is not parallel, so that it has the process to itself.
func TestALongRunLeaksNothing(t *testing.T) {
	const payloads, warmUp = 500, 2
	store := new(faultyStore)
	w := servicetest.NewWith(t, servicetest.Options{Store: store.open, Configure: servicetest.NewMailbox(t, sink.Options{}).Configure})
	o := ordeal{w, store}
	w.Schedule()
	// Each page goes back and forth between two states, so that the caches of decoded pages are full after the warm-up.
	w.Sync(`{id: count, steps: [{wait: 1s}, {process: set, args: {count: "${1 - (props.count ?? 0)}"}}]}`)
	w.Sync("{id: review, steps: [{participant: admin, timeout: {after: 9d, fail: true}}, {process: activate}, {process: email, args: {to: a@example.com, subject: Hi, body: Hi}}]}")
	var pages []string
	for i := range payloads {
		pages = append(pages, w.Page(fmt.Sprint("/content/page-", i), "Page"))
	}
	var before holdings
	for round := range warmUp + *leakRounds {
		run := servicetest.Call(w, w.Admin, api.StartRun, api.StartRunRequest{RunPlan: api.RunPlan{Model: "count", InFlight: payloads}, Paths: pages})
		file := fmt.Sprint("/content/file-", round)
		_, err := api.AddNode.Upload(t.Context(), w.Admin, api.AddRequest{Path: file, File: true}, strings.NewReader(file))
		w.Must(err)
		w.Start(w.Admin, "review", file)
		w.Complete(w.Admin, "")
		w.Advance(text.Day)
		servicetest.Call(w, w.Admin, api.AwaitRun, api.RunRequest{ID: run.ID})
		if purged := purgeAll(w).Purged; purged != payloads+1 {
			t.Fatalf("round %d purged %d instances", round, purged)
		}
		backUp(w)
		if round+1 == warmUp {
			before = o.held()
		}
	}
	allowed := before.objects + 1000 + 20**leakRounds // far less than one for each instance; the mailbox keeps its mail
	var after holdings
	defer func() { t.Logf("the process held %+v, and %d rounds later %+v", before, *leakRounds, after) }()
	o.until("all is let go of", func() bool {
		after = o.held()
		return after.goroutines <= before.goroutines && after.files <= before.files && after.objects <= allowed
	})
}
