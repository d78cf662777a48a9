package launchers_test

import (
	"slices"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/tui/launchers"
	"github.com/wftui/wftui/tui/tuitest"
)

func TestWriteSwitchAndDelete(t *testing.T) {
	w := servicetest.New(t)
	console := tuitest.Open(t, w.Admin, launchers.Entry())
	console.Press("n", "ctrl+s").See("Saved review-on-edit")
	console.Press("/").Type("review-on").Press("enter").See("a cq:PageContent is modified", "● enabled")
	console.Press("D").See("Disable every launcher?").Press("y").See("‖ held")
	console.Press("E").See("● enabled").Press("t").See("review-on-edit is now disabled")
	console.Press("e", "ctrl+y").See("enabled: false").Type("\nglobe: x").Press("ctrl+s").See(`unknown key "globe"`).Press("esc", "esc")
	console.Press("d").See("Delete the launcher review-on-edit?").Press("y").See("Deleted review-on-edit")
}

func TestExplainNamesTheActualValue(t *testing.T) {
	w := servicetest.New(t)
	page := w.Page("/content/site/news", "News")
	servicetest.Call(w, w.Admin, api.SaveLauncher, api.LauncherSource{
		Source: "{id: a-jobs, event: modified, glob: /content/site, model: publish_example, conditions: ['jcr:title==Jobs']}",
	})
	console := tuitest.Open(t, w.Admin, launchers.Entry())
	console.Press("x").Type(page).Press("enter").See("does not fire", `jcr:title is "News"`)
}

func TestSavingNeverReplacesAnotherLauncher(t *testing.T) {
	w := servicetest.New(t)
	for _, id := range []string{"review-on-edit", "a-review-on-edit"} {
		servicetest.Call(w, w.Admin, api.SaveLauncher, api.LauncherSource{Source: "{id: " + id + ", event: created, glob: /content/site, model: publish_example}"})
	}
	const refusal = `already a launcher "review-on-edit"`
	console := tuitest.Open(t, w.Admin, launchers.Entry())
	console.Press("n", "ctrl+s").See(refusal).Press("esc")
	console.Press("e", "ctrl+s").See("Saved a-review-on-edit")
	console.Press("e", "home", "delete", "delete", "ctrl+s").See(refusal)
}

func TestALauncherIsWrittenInAForm(t *testing.T) {
	w := servicetest.New(t)
	console := tuitest.Open(t, w.Admin, launchers.Entry())
	console.Press("n", "tab", "tab", "tab", "c", "tab", "tab").Type("(").Press("tab").Type("jcr:title==A, B").Press("enter").Type("hidden!=true")
	console.Press("ctrl+s").See("┃ ✗ The glob must be").Press("backspace", "ctrl+s").See("Saved review-on-edit")
	saved := servicetest.Call(w, w.Admin, api.ShowLauncher, api.LauncherRequest{ID: "review-on-edit"})
	if saved.Event != "created" || saved.Glob != "/content/my-site/.*" || !slices.Equal(saved.Conditions, []string{"jcr:title==A, B", "hidden!=true"}) {
		t.Errorf("got %+v", saved)
	}
	console.Press("N").See("Schedule*").Press("ctrl+s").See("Saved weekly-review")
}
