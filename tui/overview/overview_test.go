package overview_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/tui/overview"
	"github.com/wftui/wftui/tui/tuitest"
)

func open(t *testing.T) (*servicetest.Workspace, *tuitest.Console) {
	t.Parallel()
	w := servicetest.New(t)
	reviewer := w.User("counsel", "legal")
	w.Sync("{id: review, steps: [{title: Check, process: require, args: 'true'}, {title: Read, participant: legal}]}")
	page := w.Page("/content/p", "Page")
	w.Start(w.Admin, "review", page)
	w.Advance(3 * time.Hour)
	w.Complete(reviewer, "")
	w.Start(w.Admin, "review", page)
	w.Advance(2 * time.Hour)
	return w, tuitest.Open(t, w.Admin, overview.Entry()).Press("tab")
}

func TestChartsAndTheBottleneck(t *testing.T) {
	_, console := open(t)
	console.See("2 started", "1 of them completed", "█", "under 1d", "legal", "oldest 2h")
	console.Resize(160, 48).See("Bottlenecks", "Read").Resize(20, 6).Resize(80, 24)
	console.Press("tab").See("▲ Read (bottleneck)", "median 2h · p90 3h", "From all 2 instances")
	console.Press("]").See("p90 3h · 2 visits")
}

func TestABadPeriodStaysInTheFormAndAGoodOneApplies(t *testing.T) {
	_, console := open(t)
	console.Press("f").Type("3").Press("ctrl+s").See("is neither a date")
	console.Type("h").Press("ctrl+s").See("3h to now", "1 started")
}

func TestTheTrailIsExportedIntoTheWorkspace(t *testing.T) {
	w, console := open(t)
	console.Press("e").Type("/content/p").Press("ctrl+s").See("Exported", "The file is in the workspace")
	if files, _ := filepath.Glob(filepath.Join(w.Workspace, "exports", "trail-*.csv")); len(files) != 1 {
		t.Errorf("the exports are %v", files)
	}
}

func TestAnAuditorSeesReviewsAndTheTrailOfTheirPart(t *testing.T) {
	w, _ := open(t)
	auditor := w.User("auditor")
	w.Grant("auditor", access.Audit, "/content/p")
	w.Start(w.Admin, "review", w.Page("/content/elsewhere", "Elsewhere"))
	console := tuitest.Open(t, auditor, overview.Entry()).See("2 started").SeeNo("Servers")
	console.Press("tab", "tab").See("By model", "By group", "By reviewer", "counsel", "0% of 1")
	console.Press("tab").See("/content/p", "opened").SeeNo("elsewhere")
}

func TestHealthFollowsFailuresAndOverdueTasksByItself(t *testing.T) {
	w := servicetest.New(t)
	console := tuitest.Open(t, w.Admin, overview.Entry()).See("✓ Failures", "✓ Overdue", "✓ Targets", "✓ Mail", "✓ Plugins", "✓ Store", " free")
	page := w.Page("/content/p", "Fares")
	w.Start(w.Admin, w.Sync("{id: failing, steps: [{id: check, process: require, args: 'false'}]}"), page)
	w.Start(w.Admin, w.Sync("{id: urgent, steps: [{title: Read, participant: admin, due: 1h}]}"), page)
	w.Advance(2 * time.Hour)
	w.Must(console.Clock.BlockUntilContext(t.Context(), 2)) // the next fetch and the minute's tick
	console.Clock.Advance(3 * time.Second)
	console.See("✗ Failures", "1 × failing · check", "! Overdue", "1 task; longest: Read for Fares, with admin")
	console.Press("g", "enter").See("c picks this group")
}
