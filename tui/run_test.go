package tui_test

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/tui"
	"github.com/wftui/wftui/tui/tuitest"
)

// terminal records the bytes that a real console sends.
type terminal struct {
	mu      sync.Mutex
	sent    bytes.Buffer
	written chan struct{}
	keys    *io.PipeWriter
	resizes chan tui.Size
	ended   chan error
}

func connect(ctx context.Context, client api.Client, environ ...string) *terminal {
	input, keys := io.Pipe()
	context.AfterFunc(ctx, func() { keys.Close() })
	term := &terminal{written: make(chan struct{}, 1), keys: keys, resizes: make(chan tui.Size), ended: make(chan error, 1)}
	go func() {
		term.ended <- tui.Run(ctx, tui.Options{Client: client, Input: input, Output: term, Environ: environ, Resizes: term.resizes})
	}()
	return term
}

func (term *terminal) Write(p []byte) (int, error) {
	term.mu.Lock()
	defer term.mu.Unlock()
	select {
	case term.written <- struct{}{}:
	default:
	}
	return term.sent.Write(p)
}

func (term *terminal) press(t testing.TB, keys string) {
	t.Helper()
	if _, err := io.WriteString(term.keys, keys); err != nil {
		t.Fatal(err)
	}
}

func (term *terminal) await(t testing.TB, text string) (sent string) {
	t.Helper()
	for timeout := time.After(30 * time.Second); ; {
		term.mu.Lock()
		sent = term.sent.String()
		term.mu.Unlock()
		if strings.Contains(sent, text) {
			return sent
		}
		select {
		case <-term.written:
		case <-timeout:
			t.Fatalf("%q never came; got %q", text, sent)
		}
	}
}

func oneTask(t testing.TB, title string) *servicetest.Workspace {
	w := servicetest.New(t)
	w.Sync("{id: look, steps: [{title: Look, participant: admin}]}")
	w.Start(w.Admin, "look", w.Page("/content/page", title))
	return w
}

func TestColoursBelongToTheSession(t *testing.T) {
	w := oneTask(t, "Timetable")
	rich := connect(t.Context(), w.Admin, "TERM=xterm-256color")
	plain := connect(t.Context(), w.Admin, "TERM=xterm-256color", "NO_COLOR=please")

	rich.await(t, "38;5;")
	if sent := plain.await(t, "Timetable"); strings.Contains(sent, "38;") || strings.Contains(sent, "48;") {
		t.Errorf("NO_COLOR got colours: %q", sent)
	}
}

func TestCopyingUsesTheUsersTerminalAndQQuits(t *testing.T) {
	term := connect(t.Context(), oneTask(t, "Timetable").Admin, "TERM=xterm-256color")
	term.await(t, "Timetable")
	term.press(t, "y")
	term.await(t, "\x1b]52;c;L2NvbnRlbnQvcGFnZQ==") // /content/page
	term.press(t, "q")
	if err := <-term.ended; err != nil {
		t.Error(err)
	}
}

func TestARemoteConsoleEndsWithItsWindow(t *testing.T) {
	term := connect(t.Context(), oneTask(t, "Timetable").Admin, "TERM=xterm-256color")
	term.await(t, "Timetable")
	term.resizes <- tui.Size{Width: 30, Height: 8}
	term.await(t, "larger")
	close(term.resizes)
	if err := <-term.ended; err != nil {
		t.Error(err)
	}
}

func TestAConsoleThatIsEndedFirstSendsTheDecisionThatWaits(t *testing.T) {
	w := oneTask(t, "Timetable")
	ctx, stop := context.WithCancel(t.Context())
	term := connect(ctx, w.Admin, "TERM=xterm-256color")
	term.await(t, "Timetable")
	term.press(t, "a\r")
	term.await(t, "takes")
	stop()
	<-term.ended
	if left := w.Inbox(w.Admin); len(left) > 0 {
		t.Errorf("task %s is still open", left[0].ID)
	}
}

func TestUsersTextNeverReachesTheTerminalAsControlSequences(t *testing.T) {
	const hostile = "Sale\x1b]0;title\a\x1b[2J\x1b[8m\u009b31m\u202eon\r\b"
	w := oneTask(t, hostile)
	task := w.Inbox(w.Admin)[0]
	servicetest.Call(w, w.Admin, api.SetProperties, api.SetRequest{Path: "/content/page/jcr:content", Properties: data.Map{"text": data.Text(hostile)}})
	servicetest.Call(w, w.Admin, api.ActOnTask, api.TaskActionRequest{ID: task.ID, Action: api.ActionComment, Comment: hostile})
	servicetest.Call(w, w.Admin, api.SaveDraft, api.DraftRequest{ID: task.ID, Draft: api.Draft{Comment: hostile}})

	console := tuitest.Open(t, w.Admin, tui.Screens()...).Resize(160, 48).See("Sale\ufffd]0;title")
	check := func(after string) {
		for _, sequence := range []string{"\x1b]", "\a", "\x1b[2J", "\x1b[8m", "\u009b", "\u202e", "\r", "\b"} {
			if strings.Contains(console.Styled(), sequence) {
				t.Errorf("after %q the screen holds %q", after, sequence)
			}
		}
	}
	for key := range strings.FieldsSeq("enter j c esc s esc e esc ] esc ] ] ] ] a esc D esc / esc c ctrl+s 2 ] 3 ] ] ] 1 a enter 2 tab") {
		console.Press(key)
		if check(key); key == "c" || key == "/" {
			console.Paste(hostile)
			check("a paste")
		}
	}
}

func TestEveryScreenFillsExactlyItsTerminal(t *testing.T) {
	console := tuitest.Open(t, oneTask(t, "長い題名 with 👩‍👩‍👧 wide characters, "+strings.Repeat("表", 60)).Admin, tui.Screens()...)
	for _, size := range []tui.Size{{Width: 0, Height: 0}, {Width: 1, Height: 1}, {Width: 40, Height: 10}, {Width: 81, Height: 24}, {Width: 160, Height: 48}} {
		console.Resize(size.Width, size.Height)
		for range tui.Screens() {
			for key := range strings.FieldsSeq("] z ] esc ? esc : esc f esc >") {
				lines := strings.Split(console.Press(key).Screen(), "\n")
				if len(lines) != max(1, size.Height) || slices.ContainsFunc(lines, func(line string) bool { return ansi.StringWidth(line) != size.Width }) {
					t.Fatalf("at %v, after %q:\n%s", size, key, console.Screen())
				}
			}
		}
	}
}
