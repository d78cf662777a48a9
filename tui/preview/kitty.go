package preview

import (
	"fmt"
	"image"
	"image/color"
	"strings"
	"sync/atomic"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/kitty"

	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
)

// The most pixels that are sent of a picture. More would only slow a connection down.
const sharpWidth, sharpHeight = 960, 640

// silent has the terminal answer no command, since its answers would arrive as input.
const silent = 2

var imageIDs atomic.Uint32

// kittyImage is a picture in Kitty's graphics protocol. The terminal gets its pixels once, and draws them
// in placeholder cells, which scroll and clip like any text. All of it is in band, so it works over SSH.
// See https://sw.kovidgoyal.net/kitty/graphics-protocol/#unicode-placeholders.
type kittyImage struct {
	id     int         // of 24 bits, since a cell's colour carries it
	unsent string      // the command that transmits the pixels
	cells  image.Point // the size that it is placed at
}

func newKittyImage(pixels image.Image) (*kittyImage, error) {
	id := int(imageIDs.Add(1)%(1<<23)) + 1<<23
	var command strings.Builder
	err := kitty.EncodeGraphics(&command, pixels, &kitty.Options{
		Action: kitty.Transmit, Transmission: kitty.Direct, Format: kitty.PNG, ID: id, Chunk: true, Quiet: silent,
	})
	return &kittyImage{id: id, unsent: command.String()}, err
}

// draw returns the cells that show the picture.
func (k *kittyImage) draw(s *ui.Session, cells image.Point) (block draw.Block) {
	if cells != k.cells {
		s.Emit(k.unsent + ansi.KittyGraphics(nil, fmt.Sprintf("a=p,U=1,i=%d,p=1,c=%d,r=%d,q=%d", k.id, cells.X, cells.Y, silent)))
		k.unsent, k.cells = "", cells
	}
	id := ansi.Style{}.ForegroundColor(color.RGBA{R: uint8(k.id >> 16), G: uint8(k.id >> 8), B: uint8(k.id), A: 0xff}).String()
	for y := range cells.Y {
		var row strings.Builder
		for x := range cells.X {
			row.WriteString(string([]rune{kitty.Placeholder, kitty.Diacritic(y), kitty.Diacritic(x)}))
		}
		block = append(block, draw.Painted(id+row.String()+ansi.ResetStyle))
	}
	return block
}

// free has the terminal drop the pixels.
func (k *kittyImage) free(s *ui.Session) {
	s.Emit(ansi.KittyGraphics(nil, fmt.Sprintf("a=d,d=I,i=%d,q=%d", k.id, silent)))
}
