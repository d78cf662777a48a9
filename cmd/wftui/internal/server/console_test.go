package server

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/wftui/wftui/cmd/wftui/internal/workspace"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
)

func TestAHalfFilledFormSurvivesNewTasksAResizeAndADroppedConnection(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.sync("{id: survey, steps: [{participant: legal, form: [{name: headline, save: payload}, {name: budget, type: number}]}]}")
	reviewer := s.person("reviewer", "legal")
	instance := s.start("survey")
	revision := call(s, api.GetNode, api.NodeRequest{Path: page}).Revision

	w := reviewer.console()
	w.Await("no readable text")
	w.Press("d")
	w.Await("udget")
	w.Press("New quay\t12")
	w.Await("New quay")
	for range 10 {
		s.start("survey")
	}
	w.Await("Inbox 11")
	w.Resize(150, 45)
	w.Until("fill the larger terminal", func(text string) bool {
		return strings.Count(strings.TrimSpace(text), "\n") == 44 && strings.Contains(text, "New quay")
	})
	w.Press("34")
	w.Await("1234")
	check(t, w.ssh.Process.Kill())
	eventually(t, "the connection to drop", func() bool { return s.ssh.connections.count("reviewer") == 0 })

	w = reviewer.console()
	w.Await("draft")
	w.Press("d")
	w.Await("New quay")
	w.Await("1234")
	after := call(s, api.ShowInstance, api.ShowInstanceRequest{ID: instance.ID})
	if len(after.Waiting) != 1 || len(after.Variables) != 0 || call(s, api.GetNode, api.NodeRequest{Path: page}).Revision != revision {
		t.Errorf("the draft was submitted: %+v", after)
	}
}

func TestThirtyConsolesOnFiveThousandTasks(t *testing.T) {
	t.Parallel()
	const tasks, consoles = 5000, 30
	s := newSite(t)
	s.sync("{id: review, inputs: [reference], steps: [{participant: legal}, {or: [{route: Approve, steps: []}, {route: Reject, steps: []}]}]}")
	var starts errgroup.Group
	starts.SetLimit(200)
	for i := range tasks {
		starts.Go(func() error {
			number := (i + tasks/2) % tasks // so that the lowest is on neither the first page nor the last
			variables := data.Map{"reference": data.Text(fmt.Sprintf("REQ-%04d-x", number))}
			_, err := api.Start.Call(t.Context(), s.admin, api.StartRequest{Model: "review", Payload: page, Variables: variables})
			return err
		})
	}
	check(t, starts.Wait())
	reviewer := s.person("reviewer", "legal")
	var windows []*window
	for range consoles {
		windows = append(windows, reviewer.open(""))
	}
	for _, w := range windows {
		w.Await("Inbox 5,000")
	}

	if output, _ := reviewer.run("inbox --sort reference --limit 1 --json"); !strings.Contains(output, "REQ-0000-x") {
		t.Errorf("sorted by reference, the first is:\n%s", output)
	}
	w := windows[0]
	w.Press("/1234-x\r")
	w.Await("Inbox 1 ")
	w.Press("a\r")
	for _, w := range windows[1:] {
		w.Await("Inbox 4,999")
	}
	if output, _ := reviewer.run("inbox --search 1234-x --count"); output != "0\n" {
		t.Errorf("the completed task is still found: %s", output)
	}
}

func TestAUserWhoIsShutOutGetsTheirTerminalBackAndAReason(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	w := s.person("reviewer").console()
	call(s, api.ChangeUser, api.ChangeUserRequest{Name: "reviewer", Disabled: new(true)})
	w.Await("no longer signs this user in")
	if status := w.exitStatus(); status != 1 {
		t.Errorf("ssh exited with %d", status)
	}
}

func TestTheCommandInAnEmailOpensItsTask(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.sync("{id: first, steps: [{title: Proofread, participant: legal}]}")
	s.sync("{id: second, steps: [{title: Countersign, participant: legal}]}")
	reviewer := s.person("reviewer", "legal")
	s.start("first")
	command := "open " + s.start("second").Waiting[0].Task

	reviewer.open(command).Until("show only that task", func(text string) bool {
		return strings.Contains(text, "Inbox (2)") && strings.Contains(text, "Countersign") && !strings.Contains(text, "Proofread")
	})
	if printed, status := reviewer.run(command); status != 0 || !strings.Contains(printed, "Countersign") {
		t.Errorf("without a terminal it exited with %d, and printed:\n%s", status, printed)
	}
}

func TestTheCommandInAnEmailLeadsFromAClosedTaskToTheNext(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.sync("{id: twice, steps: [{title: Proofread, participant: legal}, {title: Countersign, participant: legal}]}")
	reviewer := s.person("reviewer", "legal")
	first := s.start("twice").Waiting[0].Task
	reviewer.mustRun("task complete " + first)

	if printed, status := reviewer.run("open " + first); status != 0 || !strings.Contains(printed, "Countersign") {
		t.Errorf("it exited with %d, and printed:\n%s", status, printed)
	}
}

func TestADecisionThatCanStillBeTakenBackOutlastsTheServer(t *testing.T) {
	t.Parallel()
	ws := newWorkspace(t, "")
	s := startSite(t, ws)
	s.sync("{id: once, steps: [{title: Proofread, participant: legal}]}")
	reviewer := s.person("reviewer", "legal")
	s.start("once")
	console := reviewer.console()
	console.Await("Proofread")
	console.Press("a\r")
	console.Await("u takes it back")
	s.stop()

	restarted := must(ws.Connect(t.Context(), workspace.Console))(t)
	defer func() { check(t, restarted.Close()) }()
	if left := must(api.Inbox.Call(t.Context(), restarted, api.InboxRequest{All: true}))(t).Items; len(left) > 0 {
		t.Errorf("task %s is still open", left[0].ID)
	}
}
