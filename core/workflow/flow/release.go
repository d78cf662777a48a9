package flow

import (
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/model"
)

// IsRelease reports whether the payload is a release.
func (i *Instance) IsRelease() bool { return model.ReleaseOf(i.Payload) != "" }

// Location is what tells where an instance's work lies. It has these fields of the Instance.
type Location struct {
	Payload    string
	Submission uint64
}

// Location returns the instance's.
func (i *Instance) Location() Location { return Location{Payload: i.Payload, Submission: i.Submission} }

// Member marks the copy of a release's instance with which one of its members is put to a handler.
type Member struct {
	// Shown, for a condition, is the member's document as the release has it.
	Shown *content.Node
	// ReadOnly is for a parent page that the requester may not write. A step can stop it, but not edit it.
	ReadOnly bool
}

// Reschedule gives the waits of an instance another end.
type Reschedule struct {
	By  Person
	Due time.Time
}

// Check implements Control.
func (Reschedule) Check(instance *Instance) error {
	if err := instance.require(Running, Suspended); err != nil || instance.First(ForTimer) != nil {
		return err
	}
	return fault.Conflict.New("instance %d does not wait for a time", instance.ID)
}

func (e Reschedule) apply(m *machine) error {
	if err := e.Check(m.Instance); err != nil {
		return err
	}
	for t := range m.Tokens {
		if token := &m.Tokens[t]; token.Wait == ForTimer {
			token.Due = e.Due
			m.record(token, Entry{Kind: BeganWaiting, By: e.By, Revision: m.Pinned, Detail: "rescheduled: until " + e.Due.Format(time.RFC3339)})
		}
	}
	return Tick{}.apply(m)
}
