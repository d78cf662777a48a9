package formats

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"

	"github.com/wftui/wftui/cmd/wftui/internal/workspace"
	"github.com/wftui/wftui/core/api"
)

// Format 1 did not record edits, so its pages are known to be as they are only since the upgrade.
func TestAnUpgradeInventsNoHistory(t *testing.T) {
	const page = "/content/site/launched" // it has a cq:lastModified
	w := open(t)
	must(t, os.CopyFS(w.Dir, os.DirFS("testdata/1/workspace")))
	w.Clock.(*clockwork.FakeClock).Advance(2 * time.Hour)
	client, err := w.Connect(t.Context(), workspace.Command)
	must(t, err)
	defer client.Close()

	if trail := run(t, client, "trail", page); strings.Contains(trail, "edited") {
		t.Errorf("the trail has an edit that nobody recorded:\n%s", trail)
	}
	anHourBefore := made.Add(time.Hour).Format(time.RFC3339)
	_, err = api.RestoreContent.Call(t.Context(), client, api.RestoreContentRequest{Path: page, At: anHourBefore, DryRun: true})
	if err == nil || !strings.Contains(err.Error(), "is not kept") {
		t.Errorf("a restore claims to know the page before the upgrade: %v", err)
	}
}
