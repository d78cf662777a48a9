package preview

import (
	"image"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi/kitty"
	"github.com/jonboulle/clockwork"

	"github.com/wftui/wftui/tui/ui"
)

func TestASharpPictureIsSentOnceAndFillsItsCells(t *testing.T) {
	session := ui.NewSession(t.Context(), nil, clockwork.NewFakeClock(), nil)
	picture, err := newKittyImage(image.NewRGBA(image.Rect(0, 0, 40, 30)))
	if err != nil {
		t.Fatal(err)
	}
	block := picture.draw(session, image.Pt(12, 4))
	if len(block) != 4 || block.Width() != 12 || strings.Count(block.String(), string(kitty.Placeholder)) != 48 {
		t.Errorf("it is drawn in %d×%d cells", block.Width(), len(block))
	}
	if session.Commands() == nil {
		t.Error("its pixels were not sent")
	}
	if picture.draw(session, image.Pt(12, 4)); session.Commands() != nil {
		t.Error("it was sent again")
	}
}
