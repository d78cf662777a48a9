package inbox_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
)

func TestASortedInboxSkipsNoTaskWhenEarlierPagesAreDecided(t *testing.T) {
	desks := []string{"-2", "9", "10", "art", "art", "Inf", "Nan", "sport"}
	for _, reverse := range []bool{false, true} {
		w := servicetest.New(t)
		reviewer, model := w.User("reviewer"), w.Sync(`{id: review, steps: [{participant: reviewer}]}`)
		want := make([]string, len(desks))
		for _, i := range []int{5, 3, 7, 0, 2, 4, 6, 1} {
			want[i] = w.Page(fmt.Sprint("/content/page-", i), "Page")
			w.Edit(w.Admin, want[i], "desk", desks[i])
			w.Start(w.Admin, model, want[i])
		}
		if reverse {
			slices.Reverse(want)
		}

		var got []string
		request := api.InboxRequest{Sort: "desk", Reverse: reverse, Paging: api.Paging{Limit: 2}}
		for more := true; more; more = request.After != "" {
			page := servicetest.Call(w, reviewer, api.Inbox, request)
			for _, task := range page.Items {
				got = append(got, task.Payload)
				w.Decide(reviewer, task.ID, "")
			}
			request.After = page.Next
		}
		if !slices.Equal(got, want) {
			t.Errorf("reverse=%v: got %v, want %v", reverse, got, want)
		}
	}
}
