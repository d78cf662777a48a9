package service_test

import (
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/ops/retention"
	"github.com/wftui/wftui/core/service"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/text"
)

const instantModel = "{id: instant, inputs: [notes], steps: [{process: require, args: 'true'}]}"

func storeOf(w *servicetest.Workspace) api.StoreStatus {
	return servicetest.Call(w, w.Admin, api.GetStatus, api.None{}).Store
}

func purgeAll(w *servicetest.Workspace) api.PurgeResult {
	return servicetest.Call(w, w.Admin, api.PurgeInstances, api.PurgeRequest{OlderThan: "0s"})
}

func TestAScheduledPurgeRunsOnceAfterDowntime(t *testing.T) {
	t.Parallel()
	w := servicetest.NewWith(t, servicetest.Options{Configure: func(c *service.Config) {
		c.Purge = retention.Schedule{Cron: "0 3 * * *", OlderThan: 2 * text.Day}
	}})
	w.Start(w.Admin, w.Sync(instantModel), "https://example.com/old")
	w.Start(w.Admin, w.Sync(fmt.Sprintf(oneReview, "waits")), "https://example.com/running")
	w.Clock.Advance(5 * text.Day)
	w.Restart()
	w.Start(w.Admin, "instant", "https://example.com/young")
	if got := instancesWith(w, api.InstanceFilter{}).Total; got != 3 {
		t.Fatalf("%d instances are left before anything was scheduled", got)
	}
	w.Advance(0)
	first := storeOf(w)
	if first.LastPurge == nil || first.LastPurge.Purged != 1 || first.NextPurge.Sub(w.Clock.Now()) > text.Day || !first.NextPurge.After(w.Clock.Now()) {
		t.Fatalf("after downtime: %+v, next at %v", first.LastPurge, first.NextPurge)
	}
	w.Restart()
	w.Advance(time.Second)
	if again := storeOf(w).LastPurge; *again != *first.LastPurge {
		t.Errorf("the occurrence ran again: %+v", again)
	}
	w.Advance(3 * text.Day)
	if left := instancesWith(w, api.InstanceFilter{}).Items; len(left) != 1 || left[0].State != api.Running {
		t.Errorf("the next occurrence left %+v", left)
	}
}

func TestABadAgeOrScheduleIsRefused(t *testing.T) {
	t.Parallel()
	w := servicetest.New(t)
	w.Start(w.Admin, w.Sync(instantModel), "https://example.com/page")
	for _, age := range []string{"", "30", "-1d", "soon"} {
		if _, err := api.PurgeInstances.Call(t.Context(), w.Admin, api.PurgeRequest{OlderThan: age}); err == nil || instancesWith(w, api.InstanceFilter{}).Total != 1 {
			t.Errorf("the age %q was not refused: %v", age, err)
		}
	}
	for _, config := range []retention.Schedule{
		{Cron: "@daily"}, {OlderThan: text.Day}, {Cron: "nightly", OlderThan: text.Day}, {Cron: "@daily", OlderThan: text.Day, Timezone: "Nowhere"},
	} {
		if config.Check() == nil {
			t.Errorf("%+v was accepted", config)
		}
	}
}

func TestAPurgeArchivesAndThenRemovesAllThatBelongsToAnInstance(t *testing.T) {
	t.Parallel()
	w := servicetest.New(t)
	start := api.StartRequest{Model: w.Sync(fmt.Sprintf(oneReview, "review")), Payload: w.Page("/content/p", "Page"), Key: "once"}
	first := servicetest.Call(w, w.Admin, api.Start, start)
	w.Complete(w.Admin, "")

	file, err := os.Open(purgeAll(w).Archive)
	w.Must(err)
	defer file.Close()
	lines, err := gzip.NewReader(file)
	w.Must(err)
	var archived api.Instance
	if w.Must(json.NewDecoder(lines).Decode(&archived)); archived.ID != first.ID || len(archived.History) < 3 {
		t.Errorf("the archive has %+v", archived)
	}
	if decisions := servicetest.Call(w, w.Admin, api.ListDecisions, api.Paging{Count: true}); decisions.Total != 0 {
		t.Errorf("its decision is still listed: %+v", decisions)
	}
	if second := servicetest.Call(w, w.Admin, api.Start, start); second.ID == first.ID {
		t.Error("its key still names it")
	}
}

func TestAChildStaysWhileItsParentRuns(t *testing.T) {
	t.Parallel()
	w := servicetest.New(t)
	w.Sync(instantModel)
	w.Sync("{id: middle, steps: [{container: instant}]}")
	w.Start(w.Admin, w.Sync("{id: outer, steps: [{container: middle}, {participant: admin}]}"), w.Page("/content/p", "Page"))
	if got := purgeAll(w).Purged; got != 0 {
		t.Errorf("%d children of a running instance were purged", got)
	}
	w.Complete(w.Admin, "")
	if got := purgeAll(w).Purged; got != 3 {
		t.Errorf("%d of the ended family were purged", got)
	}
}

func TestARepeatedRequestSucceedsAlthoughItsInstanceIsPurged(t *testing.T) {
	t.Parallel()
	w := servicetest.New(t)
	client, model := underID(w.Admin, "once"), w.Sync(instantModel)
	first := w.Start(client, model, "https://example.com/page")
	purgeAll(w)
	if again := w.Start(client, model, "https://example.com/page"); again.ID != first.ID || again.State != api.Purged {
		t.Errorf("the repeat of instance %s's start gave %+v", first.ID, again)
	}
}

func TestARequestIDIsRefusedWithOtherParameters(t *testing.T) {
	t.Parallel()
	w := servicetest.New(t)
	client, model := underID(w.Admin, "once"), w.Sync(instantModel)
	w.Start(client, model, "https://example.com/page")
	_, err := api.Start.Call(t.Context(), client, api.StartRequest{Model: model, Payload: "https://example.com/other"})
	wantText(t, fmt.Sprint(err), "other parameters")
}

var purgedEachRound = flag.Int("purged-each-round", 300, "the instances in each round of TestDiskUseLevelsOffOverRoundsOfPurging")

func TestDiskUseLevelsOffOverRoundsOfPurging(t *testing.T) {
	t.Parallel()
	const rounds, large = 10, 48 << 10
	instances := *purgedEachRound
	w, noise := servicetest.New(t), rand.NewChaCha8([32]byte{})
	w.Sync(instantModel)
	var sizes []int64
	for round := range rounds {
		w.StartMany(instances, func(i int) api.StartRequest {
			request := api.StartRequest{Model: "instant", Key: fmt.Sprint(round, "-", i)}
			if i%10 == 0 {
				bytes := make([]byte, large)
				_, _ = noise.Read(bytes) // never fails
				request.Variables = data.Map{"notes": data.Text(base64.StdEncoding.EncodeToString(bytes))}
			}
			return request
		})
		purgeAll(w)
		store := storeOf(w)
		if last := store.LastPurge; last.Purged != instances || last.Reclaimed < int64(instances/10*large) || store.InTables > store.OnDisk {
			t.Fatalf("after round %d, status has %+v and %+v", round, store, last)
		}
		sizes = append(sizes, store.OnDisk)
	}
	if sizes[rounds-1]-sizes[0] > int64(instances/10*large) {
		t.Errorf("the store grew by more than one round's variables: %v", sizes)
	}
	t.Log("bytes on disk after each round:", sizes)
}
