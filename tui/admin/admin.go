// Package admin holds the screens about people: Admin, where administrators manage users, groups,
// grants, tokens and the configuration and read the audit log, and Account, where anyone sees their own rights.
package admin

import (
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// Entry registers the Admin screen.
func Entry() ui.Entry {
	return ui.Entry{Title: "Admin", Admin: true, Topics: []api.Topic{api.TopicAccess}, New: func(s *ui.Session) ui.Screen {
		return widget.NewSections(
			ui.Part{Title: "Users", Screen: newUsers(s)},
			ui.Part{Title: "Groups", Screen: newGroups(s)},
			ui.Part{Title: "Grants", Screen: newGrants(s)},
			ui.Part{Title: "Tokens", Screen: newTokens(s)},
			ui.Part{Title: "Configuration", Screen: newConfiguration(s)},
			ui.Part{Title: "Audit log", Screen: newAuditLog(s)})
	}}
}

// searching is the Fetch of a list that the service searches.
func searching[R any](op api.Op[api.SearchRequest, api.Page[R]]) func(string, api.Paging) ui.Job[api.Page[R]] {
	return func(search string, paging api.Paging) ui.Job[api.Page[R]] {
		return ui.Call(op, api.SearchRequest{Search: search, Paging: paging})
	}
}

// remove asks before removing a user or a group, and then says what they leave behind.
func remove(s *ui.Session, op api.Op[api.NameRequest, api.Departure], name string, question widget.Question, drop func(...string)) {
	widget.Confirm(s, question, func() {
		ui.Do(s, ui.Call(op, api.NameRequest{Name: name}), func(gone api.Departure) {
			drop(name)
			s.Conclude("Removed "+name, gone.Warnings)
		})
	})
}

func commas(names []string) string { return strings.Join(names, ", ") }

func listed(names []string) draw.Line { return draw.Plain(commas(names)) }

// names reads what commas wrote and someone then edited.
func names(typed string) (parsed []string) {
	for name := range strings.FieldsFuncSeq(typed, func(r rune) bool { return r == ',' || r == '\n' }) {
		if name = strings.TrimSpace(name); name != "" {
			parsed = append(parsed, name)
		}
	}
	return parsed
}

// missing returns those of some that are not in others.
func missing(some, others []string) (absent []string) {
	present := map[string]bool{}
	for _, name := range others {
		present[name] = true
	}
	for _, name := range some {
		if !present[name] {
			absent = append(absent, name)
		}
	}
	return absent
}

// changed returns what was typed, or nil if that is what the form opened with, so that saving the
// form never undoes someone else's change to a field that was left alone.
func changed(typed, before string) *string {
	if typed = strings.TrimSpace(typed); typed != before {
		return &typed
	}
	return nil
}
