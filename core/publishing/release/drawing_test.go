package release_test

import (
	"testing"

	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/release"
)

// A drawing that counts as the same is not stored, so reviewers would go on approving the outdated one.
func TestADrawingDiffersByAnythingThatItsTaskShowsOrItsLaunchNeeds(t *testing.T) {
	draw := func() *release.Drawing {
		entry := manifest.Entry{Path: "/content/a", Action: manifest.Publish, Reason: manifest.Requested, Document: 1, Version: 1}
		return &release.Drawing{Manifest: manifest.Manifest{Entries: []manifest.Entry{entry}}}
	}
	if !draw().Same(draw()) {
		t.Error("equal drawings differ")
	}
	for name, change := range map[string]func(*release.Drawing, *manifest.Entry){
		"a path":       func(_ *release.Drawing, e *manifest.Entry) { e.Path = "/content/b" },
		"an action":    func(_ *release.Drawing, e *manifest.Entry) { e.Action = manifest.Withdraw },
		"a reason":     func(_ *release.Drawing, e *manifest.Entry) { e.Reason = manifest.Parent },
		"a revision":   func(_ *release.Drawing, e *manifest.Entry) { e.Version++ },
		"what is live": func(_ *release.Drawing, e *manifest.Entry) { e.Live = "correction" },
		"a rollback":   func(_ *release.Drawing, e *manifest.Entry) { e.TakenBack = 7 },
		"its parts":    func(_ *release.Drawing, e *manifest.Entry) { e.Children = []string{"price.txt"} },
		"its members":  func(d *release.Drawing, _ *manifest.Entry) { d.Basis.Edition++ },
		"an end":       func(d *release.Drawing, _ *manifest.Entry) { d.Manifest.ThenWithdraws = true },
		"a need":       func(d *release.Drawing, _ *manifest.Entry) { d.Needs = []string{"/content/dam/logo"} },
		"what is left out": func(d *release.Drawing, _ *manifest.Entry) {
			d.Manifest.LeftOut = []manifest.Omission{{Path: "/content/b"}}
		},
	} {
		changed := draw()
		change(changed, &changed.Manifest.Entries[0])
		if draw().Same(changed) {
			t.Errorf("%s makes no difference", name)
		}
	}
}
