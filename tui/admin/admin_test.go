package admin_test

import (
	"crypto/ed25519"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/tui/admin"
	"github.com/wftui/wftui/tui/tuitest"
)

func TestAUserFromAddingToRemoval(t *testing.T) {
	w := servicetest.New(t)
	key, err := ssh.NewPublicKey(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)).Public())
	w.Must(err)
	c := tuitest.Open(t, w.Admin, admin.Entry())

	c.Press("n").Type("editor").Press("tab").Type("editor").Press("tab").Type("legal, reviewers").Press("tab")
	c.Paste(strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key))) + " laptop\r").Press("ctrl+s").See("is not one email address")
	c.Press("shift+tab", "shift+tab").Type("@example.com").Press("ctrl+s").See("Added editor", "legal, reviewers", "laptop")
	if user, err := w.UserByKey(key); user != "editor" {
		t.Fatalf("the pasted key signs in %q: %v", user, err)
	}

	c.Press("e", "tab", "ctrl+w").Type("content-authors").Press("enter").See("Saved editor")
	if groups := servicetest.Call(w, w.Admin, api.ShowUser, api.NameRequest{Name: "editor"}).Groups; !slices.Equal(groups, []string{"content-authors", "legal"}) {
		t.Errorf("the groups are %v", groups)
	}
	c.Press("S", "enter", "y").See("editor now has 0 keys")
	c.Press("d", "y").See("Disabled editor", "disabled")
	c.Press("X", "enter").See("editor@example.com") // the answer defaults to no
	c.Press("X", "y").See("Removed editor").SeeNo("editor@example.com")
	c.Press("shift+tab").See("user.remove", "user.change", "user.key.remove")
}

func TestGroupsGrantsAndTokens(t *testing.T) {
	w := servicetest.New(t)
	w.User("editor")
	c := tuitest.Open(t, w.Admin, admin.Entry())

	c.Press("tab", "n").Type("legal").Press("tab", "tab").Type("editor, reviewers").Press("enter").See("Added legal", "editor, reviewers")
	c.Press("p", "right", "tab").Type("/content/site").Press("enter").See("legal may write /content/site")
	c.Press("tab").See("/content/site").Press("X").See("Revoke write on /content/site from legal?").Press("y").See("Revoked")
	if grants := servicetest.Call(w, w.Admin, api.ShowUser, api.NameRequest{Name: "editor"}).Grants; len(grants) > 0 {
		t.Errorf("the grants are %v", grants)
	}

	c.Press("tab", "n").Type("editor").Press("tab").Type("nightly").Press("ctrl+s").See("shown only now")
	secret := regexp.MustCompile(`wft_\w+`).FindString(c.Screen())
	if user, err := w.UserByToken(secret); user != "editor" {
		t.Fatalf("the token on screen signs in %q: %v", user, err)
	}
	c.Press("esc").See("nightly").SeeNo(secret).Press("X", "y").See("There are no tokens")
}

func TestAReviewerNamesTheirOwnSubstitute(t *testing.T) {
	w := servicetest.New(t)
	reviewer, deputy := w.User("reviewer", "legal"), w.User("deputy", "legal")
	theirs := tuitest.Open(t, deputy, admin.AccountEntry())
	c := tuitest.Open(t, reviewer, admin.Entry(), admin.AccountEntry()).See("Your account", "legal").SeeNo("Admin")

	c.Press("a").Type("deput").Press("tab", "tab").Type("2w").Press("enter").See("must be a user in one of your groups")
	c.Press("up", "up").Type("y").Press("ctrl+s").See("Saved the absence", "with deputy")
	theirs.See("Stands in for")
	c.Press("A", "y").See("reviewer is not away")
	theirs.SeeNo("Stands in for")
}

func TestAPastedTableIsImportedAfterAPreview(t *testing.T) {
	w := servicetest.New(t)
	c := tuitest.Open(t, w.Admin, admin.Entry())
	c.Press("I").Paste("name,email,groups\neditor,editor@example.com,legal").Press("ctrl+s").See("Import 1 new user and 1 new group")
	c.Press("y").See("Imported 1 new user", "editor@example.com")
}

func TestAConfigurationFileIsAppliedAfterItsChangesAreNamed(t *testing.T) {
	w := servicetest.New(t)
	c := tuitest.Open(t, w.Admin, admin.Entry())
	c.Press("shift+tab", "shift+tab").See("users.yaml", "workflow-service")
	c.Press("n").Type("groups.yaml").Press("tab").Paste("legal: {emial: x}").Press("ctrl+s").See("emial")
	c.Press("ctrl+u").Paste("legal:").Press("ctrl+s").See("Add group legal").Press("y").See("Applied 1 new, 0 changed, 0 removed")
	servicetest.Call(w, w.Admin, api.ShowGroup, api.NameRequest{Name: "legal"})
}
