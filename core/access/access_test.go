package access_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/memory"
)

var noon = time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)

// team returns a transaction on a committed workspace in which lead is in leads, which is in legal,
// reviewer and the service user robot are in legal, and outsider is in nothing.
func team(t *testing.T) *storage.Tx {
	t.Helper()
	db, err := storage.Open(memory.New())
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	must(t, db.Update(t.Context(), func(tx *storage.Tx) error {
		access.Seed(tx)
		return errors.Join(
			access.Add(tx, "legal", access.Group), access.Add(tx, "leads", access.Group),
			access.Add(tx, "lead", access.User), access.Add(tx, "reviewer", access.User),
			access.Add(tx, "outsider", access.User), access.Add(tx, "robot", access.Service),
			access.Join(tx, "leads", "legal"), access.Join(tx, "lead", "leads"),
			access.Join(tx, "reviewer", "legal"), access.Join(tx, "robot", "legal"))
	}))
	return db.Draft()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, code fault.Code, words string) {
	t.Helper()
	if fault.CodeOf(err) != code || !strings.Contains(fmt.Sprint(err), words) {
		t.Errorf("got %q (%s), want %q (%s)", err, fault.CodeOf(err), words, code)
	}
}

func same(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func people(r storage.Reader, principal string) (names []string) {
	for _, p := range access.Members(r, principal) {
		names = append(names, p.Name)
	}
	return names
}

func TestNamesAreCheckedAndShareOneNamespace(t *testing.T) {
	tx := team(t)
	for _, name := range []string{"", "$initiator", "-flag", "a/b", "a,b", " a", "a ", "a  b", "a\n", "a\x00b", "a\x1b[2J", "a\u202eb", "\xff", strings.Repeat("a", 129)} {
		refused(t, access.Add(tx, name, access.User), fault.Invalid, "name")
	}
	for _, name := range []string{"first.last@example.com", "Legal Team", "prüfer", "7"} {
		must(t, access.Add(tx, name, access.User))
	}
	refused(t, access.Add(tx, "LEGAL", access.User), fault.Conflict, "the group legal already exists")
	_, err := access.Find(tx, "Reviewer")
	refused(t, err, fault.NotFound, `did you mean "reviewer"`)
}

func TestEmailIsOneAddress(t *testing.T) {
	tx := team(t)
	for _, email := range []string{"legal", "a@example.com, b@example.com", "a@example.com\r\nBcc: b@example.com", "a b@example.com"} {
		refused(t, access.SetEmail(tx, "legal", email), fault.Invalid, "not one email address")
	}
	must(t, access.SetEmail(tx, "legal", " Legal <legal@example.com> "))
	same(t, []string{access.Get(tx, "legal").Email}, "legal@example.com")
}

func TestMembersAreEnabledPeopleAtAnyDepthEachOnce(t *testing.T) {
	tx := team(t)
	must(t, access.Join(tx, "lead", "legal"))
	same(t, people(tx, "legal"), "lead", "reviewer")
	same(t, people(tx, "lead"), "lead")
	same(t, people(tx, "robot"))
	same(t, people(tx, "nobody"))
	same(t, access.Identify(tx, "lead").Groups, "everyone", "leads", "legal")

	must(t, access.SetDisabled(tx, "lead", true))
	same(t, people(tx, access.Everyone), "admin", "outsider", "reviewer")
	for _, name := range []string{"lead", "legal", "nobody", "Admin", ""} {
		if id := access.Identify(tx, name); id != nil {
			t.Errorf("%q was identified as %v", name, id)
		}
	}
}

func TestNestingRefusesCycles(t *testing.T) {
	tx := team(t)
	must(t, access.Join(tx, "legal", "reviewers"))
	refused(t, access.Join(tx, "reviewers", "leads"), fault.Conflict, "leads is already inside reviewers")
	refused(t, access.Join(tx, "legal", "legal"), fault.Invalid, "itself")
	refused(t, access.Join(tx, access.Everyone, access.Administrators), fault.Invalid, "cannot be nested")
	refused(t, access.Join(tx, "lead", "reviewer"), fault.Invalid, "not a group")
	refused(t, access.Leave(tx, "lead", "legal"), fault.NotFound, "not a direct member")
}

func TestNobodyCanLockTheOwnerOut(t *testing.T) {
	tx := team(t)
	for _, err := range []error{
		access.SetDisabled(tx, access.Admin, true),
		access.Leave(tx, access.Admin, access.Administrators),
		access.Remove(tx, access.Admin),
		access.Remove(tx, access.Administrators),
		access.Remove(tx, access.Everyone),
	} {
		refused(t, err, fault.Conflict, "cannot be")
	}
}

func TestSeedingAgainChangesNothing(t *testing.T) {
	tx := team(t)
	must(t, access.Remove(tx, "reviewers"))
	access.Seed(tx)
	if access.Get(tx, "reviewers") != nil {
		t.Error("a removed group came back")
	}
}

func TestSubstituteStandsInOnlyDuringTheAbsence(t *testing.T) {
	tx := team(t)
	away := func(user, substitute string) error {
		return access.SetAbsence(tx, user, &access.Absence{Substitute: substitute, From: noon, Until: noon.Add(time.Hour)})
	}
	must(t, away("reviewer", "lead"))
	must(t, away("lead", "outsider"))
	same(t, access.StandsInFor(tx, "lead", noon.Add(-time.Nanosecond)))
	same(t, access.StandsInFor(tx, "lead", noon), "reviewer")
	same(t, access.StandsInFor(tx, "outsider", noon), "lead")
	same(t, access.StandsInFor(tx, "lead", noon.Add(time.Hour)))

	must(t, access.SetDisabled(tx, "lead", true))
	same(t, []string{access.Substitute(tx, "reviewer", noon), access.Substitute(tx, "lead", noon)}, "", "")
	for _, substitute := range []string{"reviewer", "lead", "legal", "robot", "nobody"} {
		refused(t, away("reviewer", substitute), fault.Invalid, "substitute")
	}
}

func TestNamesakeInheritsNothing(t *testing.T) {
	tx := team(t)
	key := access.Key{Fingerprint: "SHA256:lead"}
	secret, err := access.CreateToken(tx, &access.Token{User: "lead", Created: noon})
	must(t, errors.Join(err,
		access.AddKey(tx, "lead", key),
		access.Allow(tx, "lead", access.Grant{Right: access.Read, Path: "/content"}),
		access.SetAbsence(tx, "reviewer", &access.Absence{Substitute: "lead", From: noon, Until: noon.Add(time.Hour)}),
		access.Remove(tx, "lead"), access.Remove(tx, "legal"), access.Add(tx, "legal", access.Group)))
	refused(t, access.Add(tx, "Lead", access.Group), fault.Conflict, "lead is a removed user's name")
	access.FreeName(tx, "lead")
	must(t, access.Add(tx, "lead", access.User))

	same(t, access.Identify(tx, "lead").Roots(access.Read))
	same(t, access.StandsInFor(tx, "lead", noon))
	same(t, people(tx, "legal"))
	if access.TokenOf(tx, secret) != nil || access.KeyOwner(tx, key.Fingerprint) != nil {
		t.Error("a token or a key outlived its user")
	}
}

func TestTokenIsFoundOnlyByItsSecret(t *testing.T) {
	tx := team(t)
	token := &access.Token{User: "reviewer", Created: noon}
	secret, err := access.CreateToken(tx, token)
	must(t, err)
	stored, err := token.MarshalMsg(nil)
	must(t, err)
	if strings.Contains(string(stored), strings.TrimPrefix(secret, "wft_")) {
		t.Error("the secret is stored")
	}
	if access.TokenOf(tx, secret) == nil || access.TokenOf(tx, token.ID) != nil || access.TokenOf(tx, "") != nil {
		t.Error("the secret, and only that, must find the token")
	}
	_, err = access.RevokeToken(tx, secret)
	must(t, err)
	_, err = access.RevokeToken(tx, secret)
	refused(t, err, fault.NotFound, token.ID)
	_, err = access.CreateToken(tx, &access.Token{User: "robot"})
	refused(t, err, fault.Invalid, "only an enabled user")
}
