package formats

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
)

// Format 1 bound a decision to no path, and knew only a page's last editor. testdata/1/moved.sh made the backup.
func TestDecisionsAndAuthorsOfFormat1StayWithTheirPages(t *testing.T) {
	w := open(t)
	restore(t, w, "testdata/1/moved.tar.zst")
	claim, err := w.TakeOver(t.Context())
	must(t, err)
	settings, err := w.Settings()
	must(t, err)
	client, err := claim.Open(settings)
	must(t, err)
	defer client.Close()
	isLive := func(path string) bool {
		_, err := api.GetNode.Call(t.Context(), client, api.NodeRequest{Path: path, Published: true})
		return err == nil
	}
	approve := func(user, payload string) (refusal string) {
		inbox, err := api.Inbox.Call(t.Context(), api.As(client, user), api.InboxRequest{})
		must(t, err)
		for _, task := range inbox.Items {
			if task.Payload == payload {
				run(t, client, "task", "show", task.ID, "--as", user)
				outcomes, err := api.CompleteTasks.Call(t.Context(), api.As(client, user), api.CompleteRequest{Tasks: []api.Shown{{ID: task.ID}}})
				must(t, err)
				return outcomes[0].Error
			}
		}
		t.Fatalf("%s has no task on %s", user, payload)
		return ""
	}

	const stretched = "/content/site/approved-2"
	if approve("rita", stretched); isLive(stretched) {
		t.Error("an approval of one path has published another")
	}
	approve("lena", stretched)
	if approve("rita", stretched); !isLive(stretched) {
		t.Error("new approvals have not published the moved page")
	}

	for path, want := range map[string]string{"/content/site/refused-2": "refused by lena", "/content/site/refused": "<nil>", "/content/site/twin": "<nil>"} {
		_, err := api.Start.Call(t.Context(), client, api.StartRequest{Model: "publish_example", Payload: path})
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("publishing %s gives %v, want %s", path, err, want)
		}
	}

	must(t, client.Service.CatchUp(t.Context()))
	if isLive("/content/site/retired") || !isLive("/content/site/home") {
		t.Error("a move has aimed a take-down at another page")
	}

	const upload = "/content/dam/site/upload.txt"
	run(t, client, "start", "once", upload, "--as", "author")
	if refusal := approve("rita", upload); !strings.Contains(refusal, "you wrote part") {
		t.Errorf("its uploader's approval gives %q", refusal)
	}
	approve("rob", upload)
	rows, err := api.ListPublications.Call(t.Context(), client, api.PublicationsRequest{Path: upload})
	must(t, err)
	if got := fmt.Sprint(rows.Items[0].Authors, rows.Items[0].Unknown); got != "[rita] [authors]" {
		t.Errorf("the log has the authors and the unknown fields %s", got)
	}
}
