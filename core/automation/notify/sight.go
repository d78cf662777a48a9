package notify

import (
	"fmt"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/storage"
)

// MaySee reports whether an email may tell someone a payload's path and title: if they can read it,
// or have its task. Initiators need their grant, since the page may have changed since they had it.
// Token may be nil.
func MaySee(who *access.Identity, instance *flow.Instance, token *flow.Token) bool {
	switch {
	case who == nil:
		return false
	case who.Admin || instance.HasContent() && who.Can(access.Read, instance.Payload):
		return true
	case who.Name == instance.Initiator.User:
		return !instance.HasContent()
	default:
		return token != nil && token.Task != nil && (who.Is(token.Task.Assignee) || who.Name == token.Task.ClaimedBy)
	}
}

// concealed returns an item as an email to a user or group may show it. The others whom a model names
// have been chosen by an administrator, so this concerns only the initiator.
func concealed(r storage.Reader, item mail.Item, instance *flow.Instance, to string) mail.Item {
	if to == instance.Initiator.User && !MaySee(access.Identify(r, to), instance, nil) {
		item.Title, item.Payload = fmt.Sprint("request ", instance.ID), ""
	}
	return item
}
