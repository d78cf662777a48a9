package notify

import (
	"slices"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/automation/mailqueue"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// Directory finds whom to write to, in one view of the store. The lists that it returns are shared.
type Directory struct {
	engine     *engine.Engine
	store      storage.Reader
	now        time.Time
	people     map[string][]string
	identities map[string]*access.Identity
}

// Directory returns one for a view and a time.
func (d Describer) Directory(r storage.Reader, now time.Time) *Directory {
	return &Directory{engine: d.Engine, store: r, now: now, people: map[string][]string{}, identities: map[string]*access.Identity{}}
}

// Identity returns that of a user or a group, or nil for someone who is gone.
func (d *Directory) Identity(name string) *access.Identity {
	identity, known := d.identities[name]
	if !known {
		identity = access.IdentifyAny(d.store, name)
		d.identities[name] = identity
	}
	return identity
}

// People returns a group's members at any depth, sorted. A group with a list address stands for itself.
// So does one without members or with too many, so that a warning can say whose tasks reach nobody.
func (d *Directory) People(name string) []string {
	if people, known := d.people[name]; known {
		return people
	}
	d.people[name] = nil // which ends a cycle of groups
	var people []string
	if p := access.Get(d.store, name); p != nil && p.Kind == access.Group && p.Email == "" {
		for _, member := range access.DirectMembers(d.store, name) {
			if member.Active() || member.Kind == access.Group {
				people = append(people, d.People(member.Name)...)
			}
		}
	}
	slices.Sort(people)
	people = slices.Compact(people)
	if len(people) == 0 || len(people) > mailqueue.MaxAddresses {
		people = []string{name}
	}
	d.people[name] = people
	return people
}

// Actors is who should hear of a task.
type Actors struct {
	// Able can act on it now. If all its holders are barred, these are the administrators, whose inbox then has it.
	Able []string
	// Barred hold it too, but have voted already, or may not decide it.
	Barred []string
	// Substitute is the one among Able who stands in for its holder, or "".
	Substitute string
}

// Spares reports whether someone holds the task, and yet is not to hear of it.
func (a Actors) Spares(name string) bool {
	return slices.Contains(a.Barred, name) && !slices.Contains(a.Able, name)
}

// Actors finds those of an open task.
func (d *Directory) Actors(task engine.Task) Actors {
	holder := Holder(d.store, task.Task, d.now)
	actors := Actors{Able: d.People(holder)}
	if substitute := access.Substitute(d.store, holder, d.now); d.holds(d.Identity(substitute), task.Task) {
		actors.Able, actors.Substitute = append(slices.Clone(actors.Able), substitute), substitute
	}
	review, _ := d.engine.ReviewOf(d.store, task) // without a manifest it still knows the votes and the requester
	for _, name := range actors.Able {
		who := d.Identity(name)
		if who != nil && review.MayDecide(flow.Person{User: name}, who.Admin, false) != nil {
			actors.Barred = append(actors.Barred, name)
		}
	}
	if len(actors.Barred) == 0 {
		return actors
	}
	actors.Able = slices.DeleteFunc(slices.Clone(actors.Able), func(name string) bool { return slices.Contains(actors.Barred, name) })
	if !slices.Contains(actors.Able, actors.Substitute) {
		actors.Substitute = ""
	}
	if len(actors.Able) == 0 {
		actors.Able = d.People(access.Administrators)
	}
	return actors
}

// holds reports whether a task is in someone's inbox.
func (d *Directory) holds(who *access.Identity, task *flow.Task) bool {
	return who != nil && (who.Admin || who.Is(task.Assignee) || access.Substitute(d.store, task.Assignee, d.now) == who.Name)
}
