package ui

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/api"
)

// Action is one row of the table that drives keys, footer, help, palette and key reference.
type Action struct {
	Keys   string     // as Bubble Tea names them, separated by spaces; without any, it is in the palette only
	Name   string     // a word or two, in lower case
	Help   string     // one sentence without a full stop; defaults to Name
	Footer bool       // shown in the footer while it is enabled
	Admin  bool       // hidden from everyone but administrators
	Needs  api.Access // hidden from those below this level, such as api.Leads
	Common bool       // the same on every screen, so listed once
	// Disabled says why the action cannot be taken now, or "". It may be nil.
	Disabled func() string
	Run      func()
}

// Reason says why the action cannot be taken now, or "".
func (a Action) Reason() string {
	if a.Disabled == nil {
		return ""
	}
	return a.Disabled()
}

// Level is the least that someone must be to see the action.
func (a Action) Level() api.Access { return levelOf(a.Admin, a.Needs) }

func levelOf(admin bool, needs api.Access) api.Access {
	if admin {
		return api.Admins
	}
	return needs
}

// Description is the action's sentence.
func (a Action) Description() string { return cmp.Or(a.Help, Sentence(a.Name)) }

// KeyNames lists the action's keys as people know them.
func (a Action) KeyNames() []string {
	names := strings.Fields(a.Keys)
	for i, name := range names {
		names[i] = cmp.Or(keyGlyphs[name], name)
	}
	return names
}

// Key is the action's first key as people know it, or "".
func (a Action) Key() string { return append(a.KeyNames(), "")[0] }

var keyGlyphs = map[string]string{"up": "↑", "down": "↓", "left": "←", "right": "→"}

// Reachable takes each key from all but the first action that has it, and drops the actions that
// lose all their keys or that the user may not see.
func Reachable(actions []Action, who api.Session) (reachable []Action) {
	taken := map[string]bool{}
	for _, action := range actions {
		keys := slices.DeleteFunc(strings.Fields(action.Keys), func(key string) bool { return taken[key] })
		if !who.Reaches(action.Level()) || len(keys) == 0 && action.Keys != "" {
			continue
		}
		for _, key := range keys {
			taken[key] = true
		}
		action.Keys = strings.Join(keys, " ")
		reachable = append(reachable, action)
	}
	return reachable
}

// Refusal is the service's reason why an action is not allowed, or "" if it is.
func Refusal(permits api.Permits, action api.Action) string {
	if permit := permits[action]; !permit.Allowed {
		return cmp.Or(permit.Reason, "that is not possible here")
	}
	return ""
}

// Sentence starts s with a capital letter.
func Sentence(s string) string {
	if s == "" || s[0] < 'a' || s[0] > 'z' {
		return s
	}
	return strings.ToUpper(s[:1]) + s[1:]
}
