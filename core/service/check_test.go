package service_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/storage"
)

// firstIn returns the first key and value of a table, an index or a counter.
func firstIn(w *servicetest.Workspace, store storage.Store, name string) (first storage.Write) {
	spaces := storage.Spaces()
	prefix := spaces[slices.IndexFunc(spaces, func(s storage.Space) bool { return s.Name == name })].Prefix[:]
	snapshot := store.Snapshot()
	defer snapshot.Close()
	w.Must(snapshot.Scan(prefix, prefix, func(key, value []byte) bool {
		first = storage.Write{Key: slices.Clone(key), Value: slices.Clone(value)}
		return false
	}))
	return first
}

func TestCheckFindsAndRebuildsWhatDoesNotFollowFromTheRecords(t *testing.T) {
	var store storage.Store
	w := workspaceInUse(t, servicetest.Options{Store: func(s storage.Store) storage.Store { store = s; return s }})
	wantSound(w)
	task, stray, count := firstIn(w, store, "instance by task"), firstIn(w, store, "entry by order"), firstIn(w, store, "live document count by nothing")
	w.Must(store.Commit([]storage.Write{
		{Key: task.Key, Delete: true},
		{Key: append(stray.Key, "-gone"...), Value: stray.Value},
		{Key: count.Key, Value: []byte{99}},
		{Key: firstIn(w, store, "instance count by assignee").Key, Delete: true},
	}))

	var places []string
	for _, flaw := range servicetest.Call(w, w.Admin, api.CheckWorkspace, api.CheckWorkspaceRequest{}).Flaws {
		places = append(places, flaw.Place)
	}
	if got := strings.Join(places, ", "); got != "entry by order, instance by task, instance count by assignee, live document count by nothing" {
		t.Fatalf("the check blames %s", got)
	}
	if check := servicetest.Call(w, w.Admin, api.CheckWorkspace, api.CheckWorkspaceRequest{Rebuild: true}); check.Rebuilt != 4 || check.Flawed > 0 {
		t.Fatalf("the rebuild gave %+v", check)
	}
	w.Complete(w.Admin, "")
	wantSound(w)

	w.Must(store.Commit([]storage.Write{{Key: firstIn(w, store, "entry").Key, Value: []byte("noise")}}))
	check := servicetest.Call(w, w.Admin, api.CheckWorkspace, api.CheckWorkspaceRequest{Rebuild: true})
	if check.Rebuilt > 0 || check.Flawed != 1 || check.Flaws[0].Derived {
		t.Errorf("with a damaged record, the rebuild gave %+v", check)
	}
}
