package main_test

import (
	"flag"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/cmd/wftui/internal/termtest"
)

//go:generate go test . -run TestTheDemoRunsAnywhereAndLeavesNothing -recording ../../docs/console.svg

var recordingFile = flag.String("recording", "", "write a recording of the demo to this SVG file")

func TestTheDemoRunsAnywhereAndLeavesNothing(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	command := exec.CommandContext(t.Context(), wftuiProgram(t), "demo")
	command.Dir, command.Env = dir, []string{"HOME=" + dir, "TMPDIR=" + dir, "TERM=xterm-256color", "COLORTERM=truecolor"}
	c := console{termtest.Attach(t, command, command.Start), command}
	c.Resize(120, 26)
	c.Await("Gull Island")
	if *recordingFile != "" {
		must(t, os.WriteFile(*recordingFile, []byte(recordAReview(c)), 0o644))
	}
	if err := c.quit(); err != nil {
		t.Error(err)
	}
	if left, err := os.ReadDir(dir); len(left) > 0 || err != nil {
		t.Errorf("the demo left %v: %v", left, err)
	}
}

// recordAReview plays the README's recording in the demo, and returns it as SVG.
func recordAReview(c console) string {
	var recording termtest.Recording
	frame := func(awaited, caption string) {
		c.Await(awaited)
		time.Sleep(time.Second) // lets the rest of the screen load; no test depends on this
		recording.Add(c.Terminal, 4*time.Second, caption)
	}
	c.Press("Ureviewer\r")
	c.Await("You are now reviewer")
	c.Until("drop its notice", func(text string) bool { return !strings.Contains(text, "You are now") })
	frame("Gull Island", "A reviewer's inbox")
	c.Press("/accessibility\r")
	c.Await("Inbox 1 ")
	c.Press("\r")
	frame("s suggest", "enter opens a page, with its edits marked and its comments in place")
	c.Press("a")
	c.Await("enter approve")
	c.Press("Clear and correct")
	frame("Clear and correct", "a approves exactly what is on screen")
	c.Press("\r")
	c.Await("u takes it back")
	c.Press(":Publishing\r")
	c.Await("publish   /content/ferries/on-board/accessibility")
	c.Press("g")
	frame("Approved by  reviewer", "The log says who wrote it, and who approved it")
	return recording.SVG()
}
