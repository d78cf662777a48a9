package service_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/plugins/sdk"
)

const legalTriage = `{or: [{when: 'props.kind == "legal"', steps: [{participant: second}]}, {default: true}]}`

// The page is plain when the branch is chosen, legal when it is pinned, and then plain again.
func TestABranchIsChosenAgainByWhatAContainerPins(t *testing.T) {
	const chore = `, {participant: $initiator}, `
	for name, steps := range map[string]string{
		"the container publishes":   legalTriage + chore + `{container: later}`,
		"its parent publishes":      legalTriage + chore + `{container: embargo}, {process: activate}`,
		"its grandparent publishes": `{container: prepare}, {process: activate}`,
	} {
		t.Run(name, func(t *testing.T) {
			w := newNewsroom(t)
			w.Sync(`{id: embargo, steps: [` + embargo + `]}`)
			w.Sync(`{id: later, steps: [` + embargo + `, {process: activate}]}`)
			w.Sync(`{id: prepare, steps: [` + legalTriage + chore + `{container: embargo}]}`)
			w.request(` [` + steps + `]`)
			w.Edit(w.author, page, "kind", "legal")
			w.Complete(w.author, "")
			w.Edit(w.author, page, "kind", "plain")
			w.Advance(time.Hour)
			wantEqual(t, w.publishedFile(), "")

			w.Complete(w.author, "")
			w.Advance(time.Hour)
			wantText(t, w.publishedFile(), "plain")
		})
	}
}

func TestAnEditAfterAContainersPinReopensNoChoice(t *testing.T) {
	w := newNewsroom(t)
	w.Sync(`{id: embargo, steps: [` + legalTriage + `, {participant: $initiator}, ` + embargo + `]}`)
	w.request(` [` + legalTriage + `, {container: embargo}, {process: activate}]`)
	w.Edit(w.author, page, "kind", "short")
	w.Complete(w.author, "")
	w.Edit(w.author, page, "kind", "legal")
	w.Advance(time.Hour)
	wantText(t, w.publishedFile(), "short")
}

func TestASecondPinChoosesByWhatItPins(t *testing.T) {
	for name, steps := range map[string]string{
		"a branch before the first": legalTriage + `, ` + embargo + `, ` + embargo,
		"a branch between them":     embargo + `, ` + legalTriage + `, ` + embargo,
		"a container between them":  embargo + `, {container: triage}, ` + embargo,
	} {
		t.Run(name, func(t *testing.T) {
			w := newNewsroom(t)
			w.Sync(`{id: triage, steps: [` + legalTriage + `]}`)
			w.request(` [` + steps + `, {process: activate}]`)
			w.Edit(w.author, page, "kind", "legal")
			w.Advance(time.Hour)
			w.Advance(time.Hour)
			wantEqual(t, w.publishedFile(), "")
			wantEqual(t, fmt.Sprint(len(w.Inbox(w.second)), " legal review"), "1 legal review")
		})
	}
}

func TestABranchRightAfterAContainersPinIsChosenByThePinnedPage(t *testing.T) {
	w := newNewsroom(t)
	w.Sync(`{id: embargo, steps: [` + embargo + `]}`)
	w.Edit(w.author, page, "kind", "legal")
	w.request(` [{container: embargo}, ` + legalTriage + `, {process: activate}]`)
	w.Edit(w.author, page, "kind", "plain")
	w.Advance(time.Hour)
	wantEqual(t, w.publishedFile(), "")
	wantEqual(t, fmt.Sprint(len(w.Inbox(w.second)), " legal review"), "1 legal review")
}

func TestARuleThatReadsACopiedVariableIsAskedAgain(t *testing.T) {
	w := newNewsroom(t, sdk.Rule("is-legal", "Is legal text", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) (bool, error) {
		return strings.Contains(job.Var("kind").String(), "legal"), nil
	}))
	w.Edit(w.author, page, "kind", "plain")
	id := w.request(` [{process: set-variables, args: {kind: "${props.kind}"}},
		{or: [{rule: is-legal, steps: [{id: legal, participant: second}]}, {default: true}]}, {participant: first}, {process: activate}]`).ID
	w.Edit(w.author, page, "kind", "legal")
	w.decide(w.first)
	wantAt(t, w.Show(id), api.Running, "legal")
}

func TestARequirementThatIsWrittenFromContentIsCheckedAgain(t *testing.T) {
	w := newNewsroom(t)
	w.Edit(w.author, page, "kind", "plain")
	id := w.request(` [{process: require, args: {when: '"${props.kind}" != "legal"'}}, {participant: first}, {process: activate}]`).ID
	w.Edit(w.author, page, "kind", "legal")
	w.decide(w.first)
	w.wantLive(page, "")
	wantText(t, fmt.Sprint(w.Show(id).Failure), "legal")
}

func TestAPluginThatSetsAVariableForABranchReadsThePinnedPage(t *testing.T) {
	classify := sdk.Step("classify", "Note the page's kind", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		node, err := job.Node(page + "/jcr:content")
		if err == nil {
			job.SetVar("kind", node.Props["kind"].Text())
		}
		return err
	})
	const triage = `{or: [{when: 'vars.kind == "legal"', steps: [{id: legal, participant: second}]}, {default: true}]}`
	for name, steps := range map[string]string{
		"in one model":   `{process: classify}, ` + triage,
		"in a container": `{container: classifier}, ` + triage,
	} {
		t.Run(name, func(t *testing.T) {
			w := newNewsroom(t, classify)
			w.Sync(`{id: classifier, steps: [{process: classify}]}`)
			w.Edit(w.author, page, "kind", "legal")
			id := w.request(` [` + embargo + `, ` + steps + `, {process: activate}]`).ID
			w.Edit(w.author, page, "kind", "plain")
			w.Advance(time.Hour)
			wantEqual(t, w.publishedFile(), "")
			wantAt(t, w.Show(id), api.Running, "legal")
		})
	}
}

func TestAPluginWithNoSayInTheFlowWorksOnTheDraftAfterAPin(t *testing.T) {
	w := newNewsroom(t, sdk.Step("shout", "Add to the page's kind", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		node, err := job.Node(page + "/jcr:content")
		if err == nil {
			job.Set(page+"/jcr:content", "kind", node.Props["kind"].Text()+"!")
		}
		return err
	}))
	w.request(` [` + embargo + `, {process: activate}, {process: shout}]`)
	w.Edit(w.author, page, "kind", "newer")
	w.Advance(time.Hour)
	wantEqual(t, w.Props(page)["kind"].String(), "newer!")
}
