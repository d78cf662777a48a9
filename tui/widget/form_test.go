package widget_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/tuitest"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

// launcher is a screen on which n opens a form.
type launcher struct {
	session *ui.Session
	fields  []widget.Field
}

func (launcher) Refresh()                 {}
func (launcher) View(int, int) draw.Block { return nil }

func (l launcher) Actions() []ui.Action {
	return []ui.Action{{Keys: "n", Name: "new", Run: func() {
		widget.Ask(l.session, widget.Form{Title: "New thing", Verb: "save", Fields: l.fields}, save, func(name string) {
			l.session.Success("Saved %q", name)
		})
	}}}
}

func save(values widget.Values) ui.Job[string] {
	return func(context.Context, api.Client) (string, error) {
		if values["name"] == "taken" {
			return "", widget.FieldErrors{"name": "that name is in use"}
		}
		if values["name"] == "wordy" {
			return "", errors.New(strings.Repeat("because of this\n", 20) + "finally")
		}
		return values["name"], nil
	}
}

func form(t *testing.T, fields ...widget.Field) *tuitest.Console {
	return show(t, func(s *ui.Session) ui.Screen { return launcher{s, fields} }).Press("n")
}

func TestARefusalStandsBesideItsFieldUntilThatIsEdited(t *testing.T) {
	console := form(t, widget.Field{Name: "name"}).Type("taken").Press("enter").See("That name is in use")
	console.Type("2").SeeNo("in use").Press("enter").See(`Saved "taken2"`).Press("n").SeeNo("taken2")
}

func TestAProblemThatIsCutShortEndsWithAnEllipsis(t *testing.T) {
	form(t, widget.Field{Name: "name"}).Resize(80, 24).Type("wordy").Press("ctrl+s").See("✗ Because", " …").SeeNo("finally")
}

func TestTypedTextOutlivesClosingTheForm(t *testing.T) {
	console := form(t, widget.Field{Name: "name", Value: "first"}).Type(" draft?q").Press("esc").SeeNo("New thing")
	console.Press("n").See("first draft?q", "Restored").Press("ctrl+r", "enter").See(`Saved "first"`)
}

func TestAPasteKeepsItsLinesAndSubmitsNothing(t *testing.T) {
	form(t, widget.Field{Name: "name", Type: widget.CommentField}).Paste("one\rtwo\r\nthree").Press("ctrl+s").See(`Saved "one\ntwo\nthree"`)
}

func TestTheEndOfALongValueStaysInView(t *testing.T) {
	long := strings.Repeat("word ", 100) + "finish"
	console := form(t, widget.Field{Name: "name", Value: long}, widget.Field{Name: "story", Type: api.LongTextField, Value: long + "ed"})
	console.See("finish").Type("!").See("finish!").Press("tab").See("finished").Type("?").See("finished?")
}

func TestALongFormScrollsWithTheFocus(t *testing.T) {
	var fields []widget.Field
	for letter := 'A'; letter <= 'Z'; letter++ {
		fields = append(fields, widget.Field{Name: "Field " + string(letter)})
	}
	form(t, fields...).See("Field A", "more fields", "[ Save ]").Press("shift+tab", "shift+tab").See("Field Z", "[ Save ]").SeeNo("Field A")
}

func TestArrowsAndEnterStayInAFieldOfSeveralLines(t *testing.T) {
	for _, kind := range []api.FieldType{widget.CommentField, api.LongTextField} {
		t.Run(string(kind), func(t *testing.T) {
			console := form(t, widget.Field{Name: "name", Type: kind, Value: "one\ntwo"}, widget.Field{Name: "other"})
			console.Press("up", "up", "up").Type("!").Press("down", "down", "end", "enter", "enter").SeeNo("Saved").Type("end")
			console.Press("ctrl+s").See(`Saved "one!\ntwo\n\nend"`)
		})
	}
}

func TestUpStaysInARemarkThatHasWrapped(t *testing.T) {
	console := form(t, widget.Field{Name: "other"}, widget.Field{Name: "name", Type: widget.CommentField})
	console.Press("tab").Paste(strings.Repeat("word ", 15)).Press("up", "home").Type("first ").Press("enter").See(`Saved "first word`)
}
