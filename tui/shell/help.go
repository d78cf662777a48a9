package shell

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jonboulle/clockwork"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

const keyColumn = 16

func (m *Model) help() {
	own, common := partition(m.actions())
	widget.Tell(m.session, "Keys", func(width int) draw.Block {
		return draw.Paragraphs(
			draw.Section(string(m.current), keyList(own, width), width),
			draw.Section("Everywhere", keyList(common, width), width))
	})
}

func partition(actions []ui.Action) (own, common []ui.Action) {
	for _, action := range actions {
		if action.Common {
			common = append(common, action)
		} else {
			own = append(own, action)
		}
	}
	return own, common
}

// keysOf lists an action's keys, or how the palette reaches one that has none.
func keysOf(action ui.Action) []string {
	if action.Keys == "" {
		return []string{":" + action.Name}
	}
	return action.KeyNames()
}

func keyList(actions []ui.Action, width int) (list draw.Block) {
	for _, action := range actions {
		keys, does := draw.Accent(strings.Join(keysOf(action), " ")), draw.Plain(action.Description())
		if reason := action.Reason(); reason != "" {
			does = draw.Faint(action.Description() + " (" + reason + ")")
		}
		list = append(list, draw.Hang(draw.Join(keys, draw.Space(max(1, keyColumn-keys.Width()))), does, width)...)
	}
	return list
}

// Reference writes every key in Markdown, from the screens' action tables. The manual shows the first
// table, of the keys that work everywhere.
func Reference(screens []ui.Entry) string {
	m := &Model{config: Config{Screens: screens}}
	m.session = ui.NewSession(context.Background(), nil, clockwork.NewRealClock(), m)
	m.session.Who.Admin = true
	everywhere := append([]ui.Action{{Keys: "1–9", Help: "Go to a screen"}}, m.globalActions()...)
	var tables strings.Builder
	for _, entry := range screens {
		screen := entry.New(m.session)
		_, common := partition(screen.Actions())
		for _, action := range common {
			if !slices.ContainsFunc(everywhere, func(a ui.Action) bool { return a.Keys == action.Keys }) {
				everywhere = append(everywhere, action)
			}
		}
		for _, part := range partsOf(entry.Title, screen) {
			own, _ := partition(part.Screen.Actions())
			level := entry.Level()
			if part.Admin {
				level = api.Admins
			}
			tables.WriteString(keyTable(forWhom(part.Title, level), own))
		}
	}
	return keyTable("Everywhere", everywhere) + tables.String()
}

func partsOf(title ui.Title, screen ui.Screen) (parts []ui.Part) {
	divided, ok := screen.(ui.Divided)
	if !ok {
		return []ui.Part{{Title: string(title), Screen: screen}}
	}
	for _, part := range divided.Parts() {
		parts = append(parts, ui.Part{Title: string(title) + ": " + part.Title, Screen: part.Screen, Admin: part.Admin})
	}
	return parts
}

func keyTable(title string, actions []ui.Action) string {
	if len(actions) == 0 {
		return ""
	}
	var table strings.Builder
	fmt.Fprintf(&table, "\n### %s\n\n| Key | Does |\n|---|---|\n", title)
	for _, action := range actions {
		fmt.Fprintf(&table, "| `%s` | %s |\n", strings.Join(keysOf(action), "` `"), forWhom(action.Description(), action.Level()))
	}
	return table.String()
}

func forWhom(s string, level api.Access) string {
	if level != "" {
		return s + " (" + level.Who() + ")"
	}
	return s
}
