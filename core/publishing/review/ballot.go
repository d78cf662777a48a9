package review

import (
	"strings"

	"github.com/wftui/wftui/core/fault"
)

// Ballot is all that bears on whether a person may decide a task.
type Ballot struct {
	By    Person
	Admin bool   // By.User is an administrator
	Email string // of By.User

	// OwnChange bars the requester and the authors, administrators apart. It is the default for
	// the approval of a public change.
	OwnChange bool
	// FourEyes also bars administrators, under any name, and whoever has decided another task.
	FourEyes bool

	Requester Person
	Authors   []Person
	Others    []Voter // who has decided the request's other tasks
}

// Voter is someone whose decision on a task stands.
type Voter struct {
	Person
	Task     string // its title
	FourEyes bool   // as that task has it
}

// Check says why the person may not decide.
func (b Ballot) Check() error {
	if b.bars(b.Requester) {
		return fault.Denied.New("four eyes: you started this request%s, so someone else must decide", Under(b.Requester, b.By))
	}
	for _, author := range b.Authors {
		if b.hasAddressOf(author) {
			author.User = b.By.User
		}
		if b.bars(author) {
			return fault.Denied.New("four eyes: you wrote part of this change%s, so someone else must decide", Under(author, b.By))
		}
	}
	for _, other := range b.Others {
		if (b.FourEyes || other.FourEyes) && other.SameAs(b.By) {
			return fault.Denied.New("four eyes: you decided %q%s, so someone else must decide this", other.Task, Under(other.Person, b.By))
		}
	}
	return nil
}

func (b Ballot) bars(involved Person) bool {
	if b.FourEyes {
		return involved.SameAs(b.By)
	}
	return b.OwnChange && !b.Admin && involved.User == b.By.User
}

// hasAddressOf recognises an author whom a commit or an import has named by an address, such as "Ann
// <ann@example.com>", which was no one user's at the time.
func (b Ballot) hasAddressOf(author Person) bool {
	address := author.User[strings.LastIndex(author.User, "<")+1:]
	return b.Email != "" && strings.EqualFold(strings.TrimSuffix(address, ">"), b.Email)
}

// Under explains how one person did something earlier under another name.
func Under(earlier, now Person) string {
	if earlier.User == now.User {
		return ""
	}
	return " as " + earlier.User + " (acting as another user does not make you another person)"
}
