package termtest

import (
	"cmp"
	"fmt"
	"html"
	"image/color"
	"strings"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
)

// The look of a recording, in pixels.
const (
	cellWidth, cellHeight, baseline, margin = 9, 18, 14, 12
	ink, paper                              = "#dddddd", "#16161c"
)

// run is neighbouring cells of one style.
type run struct {
	first, width int
	text         string
	style        uv.Style
}

// Recording is a series of screens of one size, each with a caption.
type Recording struct {
	columns, rows int
	frames        []frame
}

type frame struct {
	drawing string
	lasts   time.Duration
}

// Add appends what the terminal shows now.
func (rec *Recording) Add(term *Terminal, lasts time.Duration, caption string) {
	term.mu.Lock()
	defer term.mu.Unlock()
	rec.columns, rec.rows = term.emulator.Width(), term.emulator.Height()
	var svg strings.Builder
	for y := range rec.rows {
		for _, r := range term.runs(y) {
			r.draw(&svg, margin+cellHeight*y)
		}
		svg.WriteString("\n")
	}
	fmt.Fprintf(&svg, `<text x="50%%" y="%d" text-anchor="middle" font-size="18" font-weight="bold" fill="%s">%s</text>`,
		margin+cellHeight*(rec.rows+1)+baseline, ink, html.EscapeString(caption))
	rec.frames = append(rec.frames, frame{drawing: svg.String(), lasts: lasts})
}

// SVG returns an animation that shows the frames in turn, for ever. A viewer that does not animate shows the first.
func (rec *Recording) SVG() string {
	const captionRows = 2
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-size="15" xml:space="preserve"`+
		` font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" style="white-space:pre">`+"\n"+`<rect width="100%%" height="100%%" rx="8" fill="%s"/>`+"\n",
		2*margin+cellWidth*rec.columns, 2*margin+cellHeight*(rec.rows+captionRows), paper)
	var total, begins time.Duration
	for _, f := range rec.frames {
		total += f.lasts
	}
	opacity := 1
	for _, f := range rec.frames {
		ends := begins + f.lasts
		fmt.Fprintf(&svg, `<g opacity="%d"><animate attributeName="opacity" calcMode="discrete" values="0;1;0" keyTimes="0;%.4f;%.4f" dur="%gs" repeatCount="indefinite"/>`+"\n%s</g>\n",
			opacity, begins.Seconds()/total.Seconds(), ends.Seconds()/total.Seconds(), total.Seconds(), f.drawing)
		begins, opacity = ends, 0
	}
	return svg.String() + "</svg>\n"
}

func (term *Terminal) runs(y int) (runs []run) {
	for x := range term.emulator.Width() {
		cell := term.emulator.CellAt(x, y)
		if len(runs) == 0 || !runs[len(runs)-1].style.Equal(&cell.Style) {
			runs = append(runs, run{first: x, style: cell.Style})
		}
		last := &runs[len(runs)-1]
		last.width, last.text = last.width+1, last.text+cell.Content
	}
	return runs
}

// draw states the text's length, so that columns line up in any font.
func (r run) draw(svg *strings.Builder, top int) {
	left, width, fill, ground := margin+cellWidth*r.first, cellWidth*r.width, cmp.Or(hex(r.style.Fg), ink), hex(r.style.Bg)
	if r.style.Attrs&uv.AttrReverse != 0 {
		fill, ground = cmp.Or(ground, paper), fill
	}
	if ground != "" {
		fmt.Fprintf(svg, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s" shape-rendering="crispEdges"/>`, left, top, width, cellHeight, ground)
	}
	if strings.TrimSpace(r.text) == "" {
		return
	}
	fmt.Fprintf(svg, `<text x="%d" y="%d" textLength="%d" fill="%s"`, left, top+baseline, width, fill)
	if r.style.Attrs&uv.AttrBold != 0 {
		svg.WriteString(` font-weight="bold"`)
	}
	if r.style.Attrs&uv.AttrStrikethrough != 0 {
		svg.WriteString(` text-decoration="line-through"`)
	} else if r.style.Underline != uv.UnderlineNone {
		svg.WriteString(` text-decoration="underline"`)
	}
	fmt.Fprintf(svg, ">%s</text>", html.EscapeString(r.text))
}

func hex(c color.Color) string {
	if c == nil {
		return ""
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}
