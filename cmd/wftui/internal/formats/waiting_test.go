package formats

import (
	"strings"
	"testing"

	"github.com/wftui/wftui/cmd/wftui/internal/workspace"
	"github.com/wftui/wftui/core/api"
)

// upgraded is a workspace that has been restored from a backup of format 1.
type upgraded struct {
	t      *testing.T
	client *workspace.Owner
}

func upgradedFrom(t *testing.T, backup string) upgraded {
	w := open(t)
	restore(t, w, backup)
	claim, err := w.TakeOver(t.Context())
	must(t, err)
	settings, err := w.Settings()
	must(t, err)
	client, err := claim.Open(settings)
	must(t, err)
	t.Cleanup(func() { must(t, client.Close()) })
	return upgraded{t, client}
}

func (u upgraded) isLive(path string) bool {
	_, err := api.GetNode.Call(u.t.Context(), u.client, api.NodeRequest{Path: path, Published: true})
	return err == nil
}

func (u upgraded) wantLive(path, text string) {
	u.t.Helper()
	if live := run(u.t, u.client, "content", "get", path, "--published"); !strings.Contains(live, text) {
		u.t.Errorf("%s is live without %q:\n%s", path, text, live)
	}
}

func (u upgraded) approve(user, payload string) (refusal string) {
	t := u.t
	inbox, err := api.Inbox.Call(t.Context(), api.As(u.client, user), api.InboxRequest{})
	must(t, err)
	for _, task := range inbox.Items {
		if task.Payload == payload {
			run(t, u.client, "task", "show", task.ID, "--as", user)
			outcomes, err := api.CompleteTasks.Call(t.Context(), api.As(u.client, user), api.CompleteRequest{Tasks: []api.Shown{{ID: task.ID}}})
			must(t, err)
			return outcomes[0].Error
		}
	}
	t.Fatalf("%s has no task on %s", user, payload)
	return ""
}

// testdata/1/waiting.sh made the backup.
func TestApprovalsAndSchedulesOfFormat1CoverWhatTheyDidThen(t *testing.T) {
	u := upgradedFrom(t, "testdata/1/waiting.tar.zst")
	u.approve("rita", "/content/site/kept")
	u.wantLive("/content/dam/kept.txt/jcr:content", "Approved")
	if u.approve("rita", "/content/site/edited"); u.isLive("/content/site/edited") || u.isLive("/content/dam/edited.txt") {
		t.Error("an approval has covered a later edit of an asset")
	}
	if u.approve("rita", "/content/site/retired"); u.isLive("/content/site/retired") {
		t.Error("a withdrawal has lost its first approval")
	}

	must(t, u.client.Service.CatchUp(t.Context()))
	u.wantLive("/content/site/pinned/jcr:content", "Pinned")
	if price := run(t, u.client, "content", "cat", "/content/site/pinned/price.txt", "--published"); price != "10\n" {
		t.Errorf("the scheduled file is %q", price)
	}
	u.wantLive("/content/site/corrected/jcr:content", "Right")

	if refusal := u.approve("rita", "/content/site/shared"); !strings.Contains(refusal, "you wrote part") {
		t.Errorf("an editor's approval gives %q", refusal)
	}
	u.approve("rita", "/content/site/settled")
	u.wantLive("/content/site/settled/jcr:content", "Third")
}
