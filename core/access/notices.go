package access

import (
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/storage"
)

// ParseNotices reads a choice as a person types it.
func ParseNotices(word string) (Notices, error) {
	switch strings.ToLower(strings.TrimSpace(word)) {
	case "now", "at once", "at-once":
		return AtOnce, nil
	case string(Daily):
		return Daily, nil
	case string(Never):
		return Never, nil
	default:
		return AtOnce, fault.Invalid.New("notices cannot come %.50q; choose now, daily or never", word)
	}
}

// SetNotices records when a user wants to be emailed.
func SetNotices(tx *storage.Tx, user string, choice Notices) error {
	return update(tx, user, func(p *Principal) error {
		if p.Kind != User {
			return fault.Invalid.New("%s is a %s; each user chooses for themselves", user, p.Kind)
		}
		p.Notices = choice
		return nil
	})
}
