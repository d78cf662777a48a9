package overview

import (
	"slices"
	"testing"

	"github.com/wftui/wftui/core/api"
)

func TestEachTroubleIsFoundInItsAreaAndTheWorstComesFirst(t *testing.T) {
	v := vitals{
		plugins: []api.Plugin{{Name: "seo", Health: api.HealthFailing, Problem: "it exited"}, {Name: "assets"}},
		status: api.Status{Scheduling: true, Stalled: "no write is answered", Store: api.StoreStatus{Free: 1 << 30}, Backlog: []api.Backlog{
			{Kind: "timers", Overdue: 3}, {Kind: "deliveries to cdn", Overdue: 2, Problem: "503"}, {Kind: "failed emails", Overdue: 1, Problem: "550"},
		}},
	}
	var got []string
	for _, f := range v.findings() {
		got = append(got, f.label().String()+": "+f.text)
	}
	want := []string{
		"✗ Store: No write is answered", "✗ Targets: Deliveries to cdn: 2 · 503", "✗ Mail: Failed emails: 1 · 550", "✗ Plugins: seo is failing: it exited",
		"! Disk: Only 1.0 GiB free", "! Work: Timers: 3", "✓ Failures: No instance has failed or is stale", "✓ Overdue: None of 0 open tasks",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
