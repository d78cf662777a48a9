package reminders_test

import (
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/tui/reminders"
	"github.com/wftui/wftui/tui/tuitest"
)

func TestTheFormChangesOnlyTheKeysThatWereEdited(t *testing.T) {
	w := servicetest.New(t)
	const head = "# Asked for by legal.\nid: legal\nmodel: request_for_activation\n"
	servicetest.Call(w, w.Admin, api.SaveRule, api.RuleSource{Source: head + "threshold_days: 2 # working days\ncc: [admin]\n"})
	console := tuitest.Open(t, w.Admin, reminders.Entry()).Resize(160, 48).Press("e")
	console.Click("After days").Press("backspace", "5").Click("Cc  ").Press("ctrl+u")
	console.Click("Escalate after").Type("3").Press("tab").Type("admin, reviewers").Press("ctrl+s").See("┃ ✗ An escalation must come after")
	console.Type("0").Press("ctrl+s").See("Saved the rule legal")
	const want = head + "threshold_days: 5 # working days\nescalate:\n  threshold_days: 30\n  to: [admin, reviewers]\n"
	if got := servicetest.Call(w, w.Admin, api.ListRules, api.None{})[0].Source; got != want {
		t.Errorf("the file is now:\n%s", got)
	}
}
