package config_test

import (
	"crypto/ed25519"
	"maps"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/notify"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/mail/sink"
)

var publicKey, _ = ssh.NewPublicKey(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)).Public())

// team has one of everything. In order of name, each file needs what a later one has.
func team() api.ConfigFiles {
	return api.ConfigFiles{
		"grants.yaml":            "legal: {read: [/content], write: [/content]}\n'007': {manage: [/content/site/]}\n",
		"groups.yaml":            "legal: {groups: [reviewers]}\nreviewers:\n",
		"launchers/on-edit.yaml": "# on every edit\n{id: on-edit, event: modified, glob: /content/site/.*, model: site/outer}",
		"models/a.yaml":          "id: site/outer\r\nsteps: [{container: inner}, {process: activate}]\r\n",
		"models/b.yml":           "{id: inner, steps: [{participant: legal, notify: true}]}",
		"protections.yaml":       "/content/site/: [site/outer]\n",
		"reminders/legal.yaml":   "{id: legal, model: inner, to: [legal]}",
		"templates/task.subject": "[Ours] {{.Heading}}",
		"users.yaml":             "\ufeff007:\ncounsel:\n  email: Counsel <counsel@example.com>\n  groups: [legal, everyone]\n  keys:\n    - " + string(ssh.MarshalAuthorizedKey(publicKey)),
	}
}

func export(w *servicetest.Workspace) api.ConfigFiles {
	return servicetest.Call(w, w.Admin, api.ExportConfig, api.None{}).Files
}

func apply(w *servicetest.Workspace, files api.ConfigFiles, prune bool) api.ConfigChanges {
	w.T.Helper()
	return servicetest.Call(w, w.Admin, api.ApplyConfig, api.ConfigRequest{Files: files, Prune: prune})
}

func audited(w *servicetest.Workspace) int {
	return servicetest.Call(w, w.Admin, api.ListAudit, api.SearchRequest{Paging: api.Paging{Count: true}}).Total
}

func TestAnExportMakesAnotherWorkspaceTheSame(t *testing.T) {
	t.Parallel()
	first := servicetest.New(t)
	apply(first, team(), false)
	before := audited(first)
	if again := apply(first, team(), false); len(again.Changes) != again.Count(api.ConfigKeep) || audited(first) != before {
		t.Errorf("a second time did %+v", again)
	}
	token := servicetest.Call(first, first.Admin, api.CreateToken, api.CreateTokenRequest{User: "counsel"})
	files := export(first)
	for name, source := range files {
		if strings.Contains(source, token.Secret) || strings.Contains(source, token.ID) {
			t.Errorf("%s has the token", name)
		}
	}

	box := servicetest.NewMailbox(t, sink.Options{})
	second := servicetest.NewWith(t, servicetest.Options{Configure: box.Configure})
	apply(second, files, true)
	if left := servicetest.Call(second, second.Admin, api.DiffConfig, api.ConfigRequest{Files: files}); len(left.Changes) > 0 || !maps.Equal(export(second), files) {
		t.Errorf("the workspaces differ: %+v", left)
	}
	if user, err := second.UserByKey(publicKey); user != "counsel" {
		t.Errorf("the key signs in %q: %v", user, err)
	}
	second.Start(second.Admin, "inner", second.Page("/content/p", "Page"))
	second.Advance(notify.Quiet)
	if sent := servicetest.Call(second, second.Admin, api.ListMail, api.ListMailRequest{}).Items; len(sent) != 1 || !strings.HasPrefix(sent[0].Subject, "[Ours] ") {
		t.Errorf("the applied template was not used: %+v", sent)
	}
}

func TestOneMistakeLeavesEverythingAsItWas(t *testing.T) {
	t.Parallel()
	w := servicetest.New(t)
	before := export(w)
	for _, c := range []struct{ file, source, want string }{
		{"reminders/legal.yaml", "{id: legal, model: inner, to: [lgeal]}", `no user or group "lgeal"`},
		{"models/b.yml", "{id: inner, steps: [{process: require, args: '1 +'}, {participant: legal}]}", "line 1"},
		{"models/c.yaml", "{id: inner, steps: [{process: noop}]}", "has the model inner too"},
		{"users.yaml", "counsel:\n  emial: counsel@example.com\n", "line 2"},
		{"users.yaml", "counsel: {}\ncounsel: {}\n", "line 2"},
		{"users.yaml", "counsel: {keys: [secret]}", "not a public key"},
		{"groups.yaml", "legal: {groups: [reviewers]}\nreviewers: {groups: [legal]}", "already inside"},
		{"grants.yaml", "legal: {own: [/content]}", "not a right"},
		{"protections.yaml", "/content: [nothing]", "no model"},
		{"templates/task.subject", "{{.Nope}}", "line 1"},
		{"templates/tsak.txt", "Hello", "no email has this name"},
	} {
		files := team()
		files[c.file] = c.source
		_, err := api.ApplyConfig.Call(t.Context(), w.Admin, api.ConfigRequest{Files: files})
		if err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), c.file) {
			t.Errorf("%s with %q gave %v, want %q", c.file, c.source, err, c.want)
		}
	}
	if !maps.Equal(export(w), before) {
		t.Error("a part was applied")
	}
}

func TestThingsAreRemovedOnlyWhenAskedAndOnlyFromPlacesThatAreThere(t *testing.T) {
	t.Parallel()
	w := servicetest.New(t)
	apply(w, team(), false)
	whole := export(w)
	fewer := api.ConfigFiles{"grants.yaml": "legal: {write: [/content]}", "reminders/.gitkeep": "", "templates/.gitkeep": ""}
	if kept := apply(w, fewer, false); kept.Count(api.ConfigKeep) != 6 || !maps.Equal(export(w), whole) {
		t.Errorf("without prune: %+v", kept)
	}
	apply(w, fewer, true)
	after := export(w)
	if len(after) != len(whole)-2 || after["users.yaml"] != whole["users.yaml"] || strings.Join(strings.Fields(after["grants.yaml"]), " ") != "legal: write: - /content" {
		t.Errorf("with prune: %v", after)
	}
}

func TestAPruneNeitherStrandsWorkNorLocksItsCallerOut(t *testing.T) {
	t.Parallel()
	w := servicetest.New(t)
	apply(w, team(), false)
	w.Start(w.Admin, "inner", w.Page("/content/p", "Page"))
	ci := w.User("ci", access.Administrators)
	for want, files := range map[string]api.ConfigFiles{
		"instance 1 has not ended": {"models/.gitkeep": ""},
		"no longer":                {"users.yaml": "counsel:"},
		"no user or group":         {"groups.yaml": "reviewers:", "grants.yaml": "legal: {read: [/content]}"},
	} {
		if _, err := api.ApplyConfig.Call(t.Context(), ci, api.ConfigRequest{Files: files, Prune: true}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gave %v, want %q", files, err, want)
		}
	}
}
