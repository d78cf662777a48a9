// Package tui is the console. It knows the product only through core/api.
//
//	ui        the contract: Screen, Action, Session, and Job for work off the key loop
//	draw      styled, terminal-safe text and its layout: Line, Block, Facts, Section, Frame
//	theme     what each tone looks like on this session's terminal
//	widget    List, Browser (list and detail tabs), Sections, Ask, Confirm, Pick, Tell
//	shell     header, footer, palette, help, mouse and live refresh
//	flowview  a model as a diagram, a history as a timeline, an instance's state
//	preview   a payload as a reviewer reads it: text, pictures, differences, threads and checks
//	launch    the forms that start workflows and bulk runs
//	keyform   a YAML file as a form, for launchers and reminder rules
//	migration the preview of moving instances to another version
//	editor    a model's draft, as part of the Models screen
//	tuitest   drives a console by keystrokes
//
// Every other package is one screen.
//
// # Adding a screen
//
// Write a package with an Entry function, and add it to Screens. Most screens embed a
// widget.Browser, which brings paging, search, marks, tabs, the mouse and the empty states:
//
//	func Entry() ui.Entry {
//		return ui.Entry{Title: ui.Models, Topics: []api.Topic{api.TopicModels}, New: newScreen}
//	}
//
//	type screen struct {
//		*widget.Browser[api.Model, api.Model]
//		session *ui.Session
//	}
//
//	func newScreen(session *ui.Session) ui.Screen {
//		return &screen{session: session, Browser: widget.NewBrowser(session, rows, details)}
//	}
//
//	func (s *screen) Actions() []ui.Action {
//		return append([]ui.Action{
//			s.OnRow(ui.Action{Keys: "d", Name: "delete", Footer: true, Admin: true}, nil, s.delete),
//		}, s.Browser.Actions()...)
//	}
//
//	func (s *screen) delete(model api.Model) {
//		widget.Confirm(s.session, widget.Question{Verb: "delete", Target: model.ID}, func() {
//			ui.Do(s.session, ui.Call(api.DeleteModel, api.DeleteModelRequest{ID: model.ID}), func(api.ModelDeletion) {
//				s.Remove(model.ID)
//				s.session.Success("Deleted %s", model.ID)
//			})
//		})
//	}
//
// Package instances is a whole example. "go test ./tui" finds keys that are bound twice, and with -update
// rewrites the table of common keys in docs/console.md.
//
// # Rules
//
//   - Never call the client directly. Give a ui.Job to ui.Do, ui.Go, ui.Load or a widget; their
//     callbacks run on the session's goroutine, so screens need no locks.
//   - Text reaches the screen only as a draw.Line, whose constructors make it safe and name a
//     meaning, not a colour. Give each state a word or a glyph too. Line.OnClick adds the mouse.
//   - A screen's constructor fetches nothing, and Actions works before anything has been fetched.
//   - Session.Open shows an item in another screen, which implements ui.Opener.
//   - These keys are taken: j k g G J K y z q U / : ? [ ] < > 1-9, space, tab, esc. A screen's own
//     actions come first, so it may take enter.
package tui
