// Package access keeps who is who and who may do what: users, service users and groups, their
// grants, SSH keys, tokens and absences. It answers questions; package service enforces the answers.
package access

import (
	"iter"
	"strings"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple Principal Grant Key Absence leaver

// The principals that the product itself relies on.
const (
	Admin           = "admin"
	Administrators  = "administrators"
	Everyone        = "everyone" // every user belongs to it without being added
	WorkflowService = "workflow-service"
)

// Kind says what a principal is.
type Kind string

// The kinds of principal.
const (
	User    Kind = "user"
	Service Kind = "service user" // lends its grants to steps; never signs in or holds a task
	Group   Kind = "group"
)

// Principal is a user, a service user or a group. Stored records are shared: never change one.
type Principal struct {
	Name     string
	Kind     Kind
	Email    string   // a group's is a mailing list
	MemberOf []string // direct memberships, sorted
	Disabled bool
	Grants   []Grant
	Keys     []Key
	Absence  *Absence
	Notices  Notices
}

// Notices says when a user wants to be emailed about what concerns them.
type Notices string

// The choices.
const (
	AtOnce Notices = ""
	Daily  Notices = "daily"
	Never  Notices = "never"
)

// Right is what a grant allows. Its numbers are stored.
type Right uint8

// The rights.
const (
	Read Right = iota + 1
	Write
	Publish
	Manage // a lead's: to see, reassign, chase and report on the work
	Audit  // to read the history of content and work
)

// Includes reports whether whoever has r also has another right. Every right includes Read, and Publish includes Write.
func (r Right) Includes(other Right) bool {
	return r == other || other == Read || r == Publish && other == Write
}

// Grant is a right on a subtree.
type Grant struct {
	Right Right
	Path  string
}

// Key is an SSH public key.
type Key struct {
	Fingerprint string // as ssh-keygen -l prints it
	Type        string
	Comment     string
}

// Absence lets a substitute act on a user's tasks from From until just before Until.
type Absence struct {
	Substitute string
	From       time.Time
	Until      time.Time
}

// leaver reserves a removed user's name, which tasks, requests and history go on using.
type leaver struct{ Name string }

var leavers = storage.NewTable("leaver", func(l *leaver) string { return strings.ToLower(l.Name) })

// Principals is exported to be observed. It is keyed without letter case, so that no two names differ only in that.
var Principals = storage.NewTable("principal", func(p *Principal) string { return strings.ToLower(p.Name) }).Remembered()

// Get returns the principal of that name, or nil.
func Get(r storage.Reader, name string) *Principal {
	if p := Principals.Get(r, strings.ToLower(name)); p != nil && p.Name == name {
		return p
	}
	return nil
}

// Find is Get for a name that someone typed. Its error suggests other names, so it is for
// administrators' eyes.
func Find(r storage.Reader, name string) (*Principal, error) {
	if p := Get(r, name); p != nil {
		return p, nil
	}
	return nil, fault.NotFound.New("there is no user or group %.200q%s", name, text.DidYouMean(name, Names(r)))
}

// All visits the principals in order of name, each with the cursor that continues after it.
func All(r storage.Reader, after string) iter.Seq2[string, *Principal] {
	return Principals.Scan(r, storage.Range{}.After(after))
}

// Names returns the name of every user, service user and group, in order.
func Names(r storage.Reader) (names []string) {
	for _, p := range All(r, "") {
		names = append(names, p.Name)
	}
	return names
}

// Active reports whether p is a person who can sign in and hold tasks. It is false for nil.
func (p *Principal) Active() bool { return p != nil && p.Kind == User && !p.Disabled }

// update stores a copy of a principal with a change. The change must not write into its slices.
func update(tx *storage.Tx, name string, change func(p *Principal) error) error {
	stored, err := Find(tx, name)
	if err != nil {
		return err
	}
	changed := *stored
	if err := change(&changed); err != nil {
		return err
	}
	Principals.Put(tx, &changed)
	return nil
}

// Seed creates what a new workspace starts with. It does nothing in a workspace that has it.
func Seed(tx *storage.Tx) {
	if Get(tx, Admin) != nil {
		return
	}
	for _, group := range []string{Administrators, Everyone, "reviewers", "content-authors"} {
		Principals.Put(tx, &Principal{Name: group, Kind: Group})
	}
	Principals.Put(tx, &Principal{Name: Admin, Kind: User, MemberOf: []string{Administrators}})
	Principals.Put(tx, &Principal{Name: WorkflowService, Kind: Service, Grants: []Grant{{Read, content.ProfileRoot}, {Publish, "/content"}}})
}
