package draw

import (
	"image"
	"strings"
	"sync/atomic"

	"github.com/charmbracelet/x/ansi/kitty"
)

// Picture is an image that a terminal draws itself, by Kitty's graphics protocol. In a layout it is blank
// cells, which scroll and clip like any text; Block.Placements says where they have ended up.
type Picture struct {
	ID       int
	Pixels   image.Point
	Transmit string // the command that sends its pixels. It is in band, and so works over SSH
}

var pictureIDs atomic.Int32

// NewPicture encodes an image, which takes too long for the session's goroutine.
func NewPicture(pixels image.Image) (*Picture, error) {
	const unanswered = 2
	p := &Picture{ID: int(pictureIDs.Add(1)), Pixels: pixels.Bounds().Size()}
	var command strings.Builder
	err := kitty.EncodeGraphics(&command, pixels, &kitty.Options{
		Action: kitty.Transmit, Transmission: kitty.Direct, Format: kitty.PNG, ID: p.ID, Chunk: true, Quiet: unanswered,
	})
	p.Transmit = command.String()
	return p, err
}

// pictureRow is what a span stands in for.
type pictureRow struct {
	picture *Picture
	cells   image.Point // of all of it
	row     int
}

// Cells returns the room that the picture fills.
func (p *Picture) Cells(cells image.Point) Block {
	block := make(Block, cells.Y)
	for y := range block {
		block[y] = Space(cells.X).with(func(s *span) { s.standsFor = &pictureRow{p, cells, y} })
	}
	return block
}

// Placement is some rows of a picture, on screen.
type Placement struct {
	Picture *Picture
	Cells   image.Rectangle // of the screen
	Source  image.Rectangle // the pixels that they show
}

// Placements finds the pictures in a block. A row that something covers in part is left out.
func (b Block) Placements() (placements []Placement) {
	for y, line := range b {
		x := 0
		for _, s := range line {
			if row := s.standsFor; row != nil && s.width == row.cells.X {
				placements = row.addTo(placements, image.Pt(x, y))
			}
			x += s.width
		}
	}
	return placements
}

// addTo extends the placement that ends just above a row, or else begins one.
func (r *pictureRow) addTo(placements []Placement, at image.Point) []Placement {
	pixels := r.picture.Pixels
	row := Placement{
		Picture: r.picture,
		Cells:   image.Rect(at.X, at.Y, at.X+r.cells.X, at.Y+1),
		Source:  image.Rect(0, r.row*pixels.Y/r.cells.Y, pixels.X, (r.row+1)*pixels.Y/r.cells.Y),
	}
	for i := range placements {
		above := &placements[i]
		if above.Picture == r.picture && above.Cells.Min.X == at.X && above.Cells.Max.Y == at.Y && above.Source.Max.Y == row.Source.Min.Y {
			above.Cells.Max.Y, above.Source.Max.Y = row.Cells.Max.Y, row.Source.Max.Y
			return placements
		}
	}
	return append(placements, row)
}
