package formats

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
)

// Format 1 bound a decision to no path, and knew only a page's last editor. testdata/1/moved.sh made the backup.
func TestDecisionsAndAuthorsOfFormat1StayWithTheirPages(t *testing.T) {
	u := upgradedFrom(t, "testdata/1/moved.tar.zst")
	client := u.client

	const stretched = "/content/site/approved-2"
	if u.approve("rita", stretched); u.isLive(stretched) {
		t.Error("an approval of one path has published another")
	}
	u.approve("lena", stretched)
	if u.approve("rita", stretched); !u.isLive(stretched) {
		t.Error("new approvals have not published the moved page")
	}

	for path, want := range map[string]string{"/content/site/refused-2": "refused by lena", "/content/site/refused": "<nil>", "/content/site/twin": "<nil>"} {
		_, err := api.Start.Call(t.Context(), client, api.StartRequest{Model: "publish_example", Payload: path})
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("publishing %s gives %v, want %s", path, err, want)
		}
	}

	must(t, client.Service.CatchUp(t.Context()))
	if u.isLive("/content/site/retired") || !u.isLive("/content/site/home") {
		t.Error("a move has aimed a take-down at another page")
	}

	const upload = "/content/dam/site/upload.txt"
	run(t, client, "start", "once", upload, "--as", "author")
	if refusal := u.approve("rita", upload); !strings.Contains(refusal, "you wrote part") {
		t.Errorf("its uploader's approval gives %q", refusal)
	}
	u.approve("rob", upload)
	rows, err := api.ListPublications.Call(t.Context(), client, api.PublicationsRequest{Path: upload})
	must(t, err)
	if got := fmt.Sprint(rows.Items[0].Authors, rows.Items[0].Unknown); got != "[rita] [authors]" {
		t.Errorf("the log has the authors and the unknown fields %s", got)
	}
}
