package shell

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
)

const (
	// settleAfter lets the text be drawn first. Scrolling and clearing it would move or drop the pictures.
	settleAfter = 60 * time.Millisecond
	// mostKeptPictures bounds what the terminal holds of pictures that are no longer on screen.
	mostKeptPictures = 24

	hidePictures = "\x1b_Ga=d,d=a,q=2\x1b\\"
)

// graphics keeps a terminal's pictures where the frame has room for them. It places each by position,
// since Kitty has had placeholders only since 0.28. See https://sw.kovidgoyal.net/kitty/graphics-protocol/.
type graphics struct {
	wanted  []draw.Placement
	changes int         // of wanted, so that only the last one is carried out
	placed  map[int]int // how often each picture has been, by id, since the terminal got its pixels
}

// show takes the pictures off the screen if the frame has moved any, and places them once it is still.
func (g *graphics) show(s *ui.Session, placements []draw.Placement) {
	if !slices.Equal(placements, g.wanted) {
		g.wanted = placements
		s.Emit(hidePictures)
		g.placeSoon(s)
	}
}

// resend is for a resize, which clears the screen and with it the terminal's pictures.
func (g *graphics) resend(s *ui.Session) {
	clear(g.placed)
	g.placeSoon(s)
}

// lost hears that the terminal could not place a picture. One that it has only just been sent is not tried again.
func (g *graphics) lost(s *ui.Session, id int) {
	if g.placed[id] > 1 {
		delete(g.placed, id)
		g.placeSoon(s)
	}
}

func (g *graphics) placeSoon(s *ui.Session) {
	g.changes++
	if len(g.wanted) == 0 {
		return
	}
	change := g.changes
	s.After(settleAfter, func() {
		if change == g.changes {
			s.Emit(g.place())
		}
	})
}

func (g *graphics) place() string {
	var commands strings.Builder
	commands.WriteString(hidePictures + ansi.SaveCursor)
	if g.placed == nil || len(g.placed) > mostKeptPictures {
		for id := range g.placed {
			commands.WriteString(ansi.KittyGraphics(nil, fmt.Sprintf("a=d,d=I,i=%d,q=2", id)))
		}
		g.placed = map[int]int{}
	}
	counted := map[int]bool{}
	for _, p := range g.wanted {
		id := p.Picture.ID
		if g.placed[id] == 0 {
			commands.WriteString(p.Picture.Transmit)
		}
		if !counted[id] {
			counted[id] = true
			g.placed[id]++
		}
		commands.WriteString(ansi.CursorPosition(p.Cells.Min.X+1, p.Cells.Min.Y+1))
		// C=1 leaves the cursor where it is, and q=1 has only a failure answered.
		commands.WriteString(ansi.KittyGraphics(nil, fmt.Sprintf("a=p,i=%d,y=%d,h=%d,c=%d,r=%d,C=1,q=1",
			id, p.Source.Min.Y, max(1, p.Source.Dy()), p.Cells.Dx(), p.Cells.Dy())))
	}
	return commands.String() + ansi.RestoreCursor
}
