package service_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
)

func TestATableOfUsersIsReadAsPeopleSaveIt(t *testing.T) {
	w := servicetest.New(t)
	for i, table := range []string{
		"name,email,groups\neditor,editor@example.com,\"legal, reviewers\"\n",
		"\ufeffOur team;;\r\n\r\nName;User name;E-Mail;Groups\r\nThe Editor; editor ;editor@example.com;legal|reviewers\r\n;;;\r\n",
		"GROUP\tLOGIN\tEMAIL\rlegal\teditor\teditor@example.com\rreviewers\teditor\t\r",
	} {
		result := servicetest.Call(w, w.Admin, api.ImportPeople, api.ImportPeopleRequest{Text: table})
		user := servicetest.Call(w, w.Admin, api.ShowUser, api.NameRequest{Name: "editor"})
		if user.Email != "editor@example.com" || !slices.Equal(user.Groups, []string{"legal", "reviewers"}) || result.Changed != 0 || result.Unchanged != min(i, 1) {
			t.Errorf("%q gave %+v and %+v", table, result, user)
		}
	}
	servicetest.Call(w, w.Admin, api.ImportPeople, api.ImportPeopleRequest{Groups: true, Text: "group,members\nstaff,brand;legal\nbrand,editor\n"})
	if people := servicetest.Call(w, w.Admin, api.ShowGroup, api.NameRequest{Name: "staff"}).People; !slices.Equal(people, []string{"editor"}) {
		t.Errorf("the staff are %v", people)
	}
}

func TestAnAccentThatATableWritesApartIsJoined(t *testing.T) {
	w := servicetest.New(t)
	servicetest.Call(w, w.Admin, api.ImportPeople, api.ImportPeopleRequest{Text: "name\nre\u0301dacteur\n"})
	servicetest.Call(w, w.Admin, api.ShowUser, api.NameRequest{Name: "r\u00e9dacteur"})
}

func TestAMistakeInATableNamesItsLineAndImportsNothing(t *testing.T) {
	w := servicetest.New(t)
	const start = "Team\nname,email,groups\nfirst,first@example.com,legal\n"
	for table, want := range map[string]string{
		start + "second,nowhere,legal\n":    "line 4: ",
		start + "second,,legal,brand\n":     "line 4: it has 4 cells",
		start + "\n,second@example.com,\n":  "line 5: the name is empty",
		start + "first,other@example.com\n": "line 4: line 3 gives first another address",
		start + "reviewers\n":               "line 4: reviewers is a group",
		start + "second,,\"legal\n":         "line 4: ",
		"first,first@example.com\n":         "no line has the headings",
	} {
		if _, err := api.ImportPeople.Call(t.Context(), w.Admin, api.ImportPeopleRequest{Text: table}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", table, err, want)
		}
	}
	if _, err := api.ShowUser.Call(t.Context(), w.Admin, api.NameRequest{Name: "first"}); err == nil {
		t.Error("a part of a table was imported")
	}
}
