package notify

import (
	"slices"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
)

// MaySee reports whether a user, or all of a group, may be told a payload's path and title: if they can
// read it, or have a task that shows it. Initiators need their grant, since the page may have changed
// since they had it.
func (d *Directory) MaySee(who *access.Identity, instance *flow.Instance) bool {
	switch {
	case who == nil:
		return false
	case who.Admin || instance.HasContent() && who.Can(access.Read, instance.Payload):
		return true
	case who.Name == instance.Initiator.User && !instance.HasContent():
		return true
	}
	for token := range engine.OpenTasks(instance) {
		if d.holds(who, token.Task) && d.showsPayload(engine.Task{Instance: instance, Token: token}) {
			return true
		}
	}
	return false
}

// showsPayload is false for a task that has outlived the grant through which it came to its assignee.
func (d *Directory) showsPayload(task engine.Task) bool {
	if !task.Instance.HasPath() || !task.CameThroughGrant() {
		return true
	}
	assignee := d.Identity(task.Task.Assignee)
	return assignee != nil && assignee.Can(access.Read, task.Instance.Payload)
}

// sight is how much of a story a reader is told.
type sight int

const (
	hidden    sight = iota
	concealed       // that it happened, but not the page's path or title
	open
)

// sightOf is stricter with a channel than with a person, since all of its group read it.
func (d *Directory) sightOf(s *story, reader *access.Identity, via route) sight {
	personal := via != byWebhook
	switch {
	case s.Path != "" && reader.Can(access.Read, s.Path), s.Path == "" && s.instance != nil && d.MaySee(reader, s.instance):
		return open
	case s.Event == wasTold && s.Path == "" && (personal || s.addressee() == reader.Name):
		return open
	case s.escalates && (personal || s.addressee() == reader.Name):
		return open // an administrator has named them in the model
	case !personal || s.Event == wasTold:
		return hidden
	case s.Event == commented || s.Event == mentioned:
		if s.instance.Initiator.User != reader.Name && !slices.Contains(s.instance.People, reader.Name) {
			return hidden
		}
	}
	return concealed
}
