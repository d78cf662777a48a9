package gittarget

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/git"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/storage"
)

// describe returns a commit's author and message. It has no comments or reasons, since the repository may be public.
func describe(r storage.Reader, changes []fileChange, isBaseline bool) (author git.Person, message string) {
	var wrote, approved []review.Person
	for _, change := range changes {
		wrote, approved = append(wrote, change.row.Authors...), append(approved, change.row.Grounds.Approvers...)
	}
	authors, grounds := review.Names(wrote), changes[0].row.Grounds
	if len(authors) == 0 && grounds.Origin.Requester.User != "" { // as of a withdrawal
		authors = []string{grounds.Origin.Requester.User}
	}
	subject := subjectOf(changes)
	if isBaseline {
		subject = "Add what is published so far"
	}
	var trailers []string
	for i, name := range authors {
		if i == 0 && !isBaseline {
			author = personOf(r, name)
		} else {
			trailers = append(trailers, trailer("Co-authored-by", personOf(r, name)))
		}
	}
	for _, name := range review.Names(approved) {
		trailers = append(trailers, trailer("Approved-by", personOf(r, name)))
	}
	if release := grounds.Origin.Release; release != "" && !isBaseline {
		trailers = append(trailers, "Release: "+text.Line(release))
	}
	return author, text.Line(subject) + "\n\n" + strings.Join(trailers, "\n")
}

func subjectOf(changes []fileChange) string {
	grounds := changes[0].row.Grounds
	verb, what := "Withdraw", changes[0].name
	if i := slices.IndexFunc(changes, func(c fileChange) bool { return !c.isRemoval }); i >= 0 {
		verb, what = "Publish", changes[i].name
	}
	if grounds.Cause == review.ByRollback {
		verb = "Roll back"
	}
	switch {
	case grounds.Origin.Release != "":
		return verb + " the release " + grounds.Origin.Release
	case len(changes) > 1:
		return fmt.Sprintf("%s %s, and change %s", verb, what, text.Count(len(changes)-1, "more file"))
	default:
		return verb + " " + what
	}
}

// personOf takes a user's name, or an author from Git who is no user.
func personOf(r storage.Reader, name string) git.Person {
	if person, isFromGit := git.ParsePerson(name); isFromGit {
		return git.Person{Name: cmp.Or(person.Name, person.Email), Email: person.Email}
	}
	if user := access.Get(r, name); user != nil {
		return git.Person{Name: name, Email: user.Email}
	}
	return git.Person{Name: name}
}

func trailer(key string, person git.Person) string {
	return key + ": " + strings.TrimSuffix(person.String(), " <>")
}
