package models_test

import (
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/tui/instances"
	"github.com/wftui/wftui/tui/models"
	"github.com/wftui/wftui/tui/tuitest"
)

const review = `id: a-review
title: Review
steps:
  # The slow part.
  - id: look
    participant: admin
  - process: activate # at last
`

// workspace has one instance of the first model in the list.
func workspace(t *testing.T) (*servicetest.Workspace, *tuitest.Console) {
	t.Parallel()
	w := servicetest.New(t)
	w.Start(w.Admin, w.Sync(review), w.Page("/content/a", "A"))
	return w, tuitest.Open(t, w.Admin, models.Entry(), instances.Entry()).See("a-review")
}

func wantSource(w *servicetest.Workspace, id, want string) {
	w.T.Helper()
	if got := servicetest.Call(w, w.Admin, api.ExportModel, api.ModelRequest{ID: id}).Source; got != want {
		w.T.Errorf("the model is\n%s\nwant\n%s", got, want)
	}
}

func TestAStepIsAddedFromItsSchemaAndSurvivesADroppedConnection(t *testing.T) {
	w, console := workspace(t)
	console.Press("e", "G", "a").Type("proc").Press("enter").Type("email").See("Send an email").Press("enter")
	console.See("refuses its arguments", "Users, groups or addresses").Press("tab", "tab").Type("admin").Press("tab", "tab").Type("Live")
	console.See("No mistakes here").HangUp()
	wantSource(w, "a-review", review)

	tuitest.Open(t, w.Admin, models.Entry()).See("You have a draft").Press("e", "s").See("+   - process: email").Press("y").See("Synced version 2")
	wantSource(w, "a-review", review+"  - process: email\n    args:\n      to: [admin]\n      subject: Live\n")
}

func TestANewModelIsBuiltByKeys(t *testing.T) {
	w, console := workspace(t)
	console.Press("n").Type("fresh").Press("enter").See("no steps yet").Press("s").See("Correct 1 mistake first")
	console.Press("a", "enter").Type("admin").Press("enter", "ctrl+s")
	console.Press("a").Type("or").Press("enter").See("├─ Approve", "╰─ Reject")
	console.Press("a").Type("process").Press("enter").Type("activate").Press("enter", "esc")
	console.Press("L", "M", "d").See("Deleted activate").Press("u", "s", "y").See("Synced version 1 of fresh")
	wantSource(w, "fresh", `id: fresh
steps:
  - participant: admin
  - or:
      - route: Approve
        steps:
          - process: activate
      - route: Reject
        steps: []
`)
}

func TestTheTextShowsMistakesAsTheyAreTyped(t *testing.T) {
	_, console := workspace(t)
	console.Press("e", "G", "t", "enter").Type("- goto: lok").See("line 8", `did you mean "look"?`)
	console.Type(": [").Press("esc").See("The text is not valid YAML").Press("u").See("unchanged", "no mistakes")
	console.Press("r", "X", "y").See("Discarded").SeeNo("● draft")
}

func TestSyncNoticesAnothersVersionAndMergesIt(t *testing.T) {
	w, console := workspace(t)
	console.Press("e", "G", "p").Type("noop").Press("enter")
	theirs := strings.Replace(review, "title: Review", "title: Second look", 1)
	w.Sync(theirs)
	console.See("version 2 was synced meanwhile").Press("s", "y").See("admin synced version 2", "+ title: Second look")
	console.Press("m").See("sync as version 3").Press("y").See("Synced version 3")
	wantSource(w, "a-review", strings.Replace(theirs, "activate", "noop", 1))
}

func TestVersionsAreComparedMigratedAndDeleted(t *testing.T) {
	w, console := workspace(t)
	w.Sync(strings.Replace(review, "id: look", "id: check", 1))
	console.See("version 2").Press("]").See("1 instance on earlier versions").Press("]").See("+   - id: check")
	console.Press("d", "down", "enter").See("1 instance would become stale").Press("n")
	console.Press("M").See(`The step "look" has no counterpart`).Press("y").See("Nothing moves")
	console.Press("m", "enter", "enter").See("At look → check").Press("y").See("Migrated 1 instance")
	console.Press("d", "down", "enter").See("No unfinished instance").Press("y").See("Deleted version 1")
	if instance := w.Show("1"); instance.Version != 2 || instance.State != api.Running {
		t.Errorf("the instance is %+v", instance)
	}
}

func TestAnInstanceIsMigratedFromItsOwnScreen(t *testing.T) {
	w, console := workspace(t)
	w.Sync(review + "  - process: noop\n")
	console.Press("2", "M").See("version 1 → 2").Press("y").See("Migrated 1 instance").Press("]").See("from version 1 to 2")
}

func TestKeysTypedAheadReachTheEditor(t *testing.T) {
	w, console := workspace(t)
	console.Burst("eGd").See("Deleted activate").SeeNo("Delete version")
	wantSource(w, "a-review", review)
}

func TestANewModelNeedsAFreeID(t *testing.T) {
	_, console := workspace(t)
	console.Press("n").Type("a-review").Press("enter").See("New model", `already a model "a-review"`)
}

func TestASecondConsoleDoesNotOverwriteTheDraftOfTheFirst(t *testing.T) {
	w, first := workspace(t)
	first.Press("e", "G", "a").Type("wait").Press("enter").Type("15m").Press("enter", "esc")
	second := tuitest.Open(t, w.Admin, models.Entry()).See("You have a draft").Press("e", "G").See("15m")
	first.Press("G", "a").Type("wait").Press("enter").Type("2h").Press("enter", "esc").See("2h")
	second.Press("d").See("in another console")
	second.Press("s", "y").See("in another console")
	wantSource(w, "a-review", review)

	second.Press("esc", "e", "G").See("2h").Press("s", "y").See("Synced version 2")
	wantSource(w, "a-review", review+"  - wait: 15m\n  - wait: 2h\n")
}
