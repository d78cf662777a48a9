package draw_test

import (
	"image"
	"slices"
	"testing"

	"github.com/wftui/wftui/tui/draw"
)

func TestAPictureIsPlacedWhereItsCellsAreStillToBeSeen(t *testing.T) {
	picture, err := draw.NewPicture(image.NewRGBA(image.Rect(0, 0, 80, 40)))
	if err != nil {
		t.Fatal(err)
	}
	scrolled := picture.Cells(image.Pt(10, 4)).Indent(draw.Space(3))[1:]
	screen := draw.Stack(draw.Block{draw.Plain("Title")}, scrolled).Fit(20, 4).Overlay(draw.Block{draw.Plain("a toast")}, 0, 3)

	want := []draw.Placement{{Picture: picture, Cells: image.Rect(3, 1, 13, 3), Source: image.Rect(0, 10, 80, 30)}}
	if got := screen.Placements(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if behindADialog := screen.Inert().Placements(); behindADialog != nil {
		t.Errorf("it would cover a dialog: %v", behindADialog)
	}
}
