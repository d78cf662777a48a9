package main_test

import (
	"flag"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/wftui/wftui/cmd/wftui/internal/termtest"
)

//go:generate go test . -run TestTheDemoRunsAnywhereAndLeavesNothing -picture ../../docs/console.svg

var picture = flag.String("picture", "", "write a picture of the demo to this SVG file")

func TestTheDemoRunsAnywhereAndLeavesNothing(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	command := exec.CommandContext(t.Context(), wftuiProgram(t), "demo")
	command.Dir, command.Env = dir, []string{"HOME=" + dir, "TMPDIR=" + dir, "TERM=xterm-256color", "COLORTERM=truecolor"}
	c := console{termtest.Attach(t, command, command.Start), command}
	c.Resize(132, 20)
	c.Await("Season tickets")
	if *picture != "" {
		c.Press("Ureviewer\r")
		c.Await("You are now reviewer")
		c.Press("/season-tickets\r")
		c.Await("round 2")
		c.Press("\r")
		c.Await("s suggest")
		c.Until("drop its notice", func(text string) bool { return !strings.Contains(text, "second terminal") })
		if err := os.WriteFile(*picture, []byte(c.SVG()), 0o644); err != nil {
			t.Error(err)
		}
	}
	if err := c.quit(); err != nil {
		t.Error(err)
	}
	if left, err := os.ReadDir(dir); len(left) > 0 || err != nil {
		t.Errorf("the demo left %v: %v", left, err)
	}
}
