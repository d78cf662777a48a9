package service_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
)

func TestSomeoneWhoSeesFewInstancesPagesThroughExactlyThose(t *testing.T) {
	w := servicetest.New(t)
	author := w.User("author")
	w.Grant("author", access.Read, "/content/own")
	quick, asks := w.Sync("{id: quick, steps: [{process: noop}]}"), w.Sync("{id: asks, steps: [{participant: author}]}")
	own, other := w.Page("/content/own/page", "Own"), w.Page("/content/owner", "Hidden")
	var all, running []string
	for i := range 90 {
		switch {
		case i%30 == 4:
			running = append(running, w.Start(w.Admin, asks, w.Page(fmt.Sprint("/content/asked-", i), "Asked")).ID)
			all = append(all, running[len(running)-1])
		case i%4 == 1:
			all = append(all, w.Start(w.Admin, quick, own).ID)
		default:
			w.Start(w.Admin, quick, other)
		}
	}
	for state, want := range map[api.State][]string{"": all, api.Running: running} {
		slices.Reverse(want)
		for _, limit := range []int{1, 7, 100} {
			request := api.ListInstancesRequest{InstanceFilter: api.InstanceFilter{State: state}, Paging: api.Paging{Limit: limit}}
			var got []string
			for more := true; more; more = request.After != "" {
				page := servicetest.Call(w, author, api.ListInstances, request)
				for _, instance := range page.Items {
					got = append(got, instance.ID)
				}
				request.After = page.Next
			}
			if !slices.Equal(got, want) {
				t.Errorf("in state %q and pages of %d, the author sees %v; want %v", state, limit, got, want)
			}
		}
	}
}
