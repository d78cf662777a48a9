package content

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/ui"
)

// layers shows the tree, or over it a page's history or what has been deleted.
type layers struct {
	ui.Screen
	tree    *screen
	beneath []ui.Screen
}

func newLayers(session *ui.Session) ui.Screen {
	l := &layers{tree: newScreen(session)}
	l.Screen, l.tree.layers = l.tree, l
	return l
}

func (l *layers) push(part ui.Screen) {
	l.beneath, l.Screen = append(l.beneath, l.Screen), part
	part.Refresh()
}

func (l *layers) pop() {
	last := len(l.beneath) - 1
	l.Screen, l.beneath = l.beneath[last], l.beneath[:last]
	l.Refresh()
}

func (l *layers) Open(node string) {
	l.Screen, l.beneath = l.tree, nil
	l.tree.Open(node)
}

func (l *layers) Parts() []ui.Part {
	return []ui.Part{{Title: "Tree", Screen: l.tree}, {Title: "History", Screen: newTimeline(l, "")}, {Title: "Deleted", Screen: newDeleted(l, "")}}
}

func (s *screen) histories() []ui.Action {
	return []ui.Action{
		s.OnRow(ui.Action{Keys: "v", Name: "history", Help: "List every revision, to compare or restore them", Footer: true}, nil,
			func(entry api.Entry) { s.layers.push(newTimeline(s.layers, entry.Path)) }),
		s.OnRow(ui.Action{Keys: "t", Name: "restore to a time", Help: "Make it, or all below it too, as it was at some time"}, nil,
			func(entry api.Entry) { askTime(s.session, entry.Path) }),
		{Keys: "D", Name: "deleted", Help: "List what has been deleted below this folder", Run: func() { s.layers.push(newDeleted(s.layers, s.folder)) }},
	}
}
