// Package preview draws a payload as a reviewer reads it: its text, its pictures and what changed.
package preview

import (
	"image"
	"strconv"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/theme"
	"github.com/wftui/wftui/tui/ui"
)

const (
	readingWidth    = 100
	picturesPerPage = 8
)

// Reader draws readable content. It fetches pictures one at a time, as they are first drawn.
type Reader struct {
	session *ui.Session
	loader  ui.Loader
	fetched map[source]*picture
}

// NewReader returns a reader for one screen.
func NewReader(s *ui.Session) *Reader { return &Reader{session: s, fetched: map[source]*picture{}} }

// Draw lays a payload's blocks out.
func (r *Reader) Draw(preview api.Preview, width int) (page draw.Block) {
	defer r.forgetUndrawn()
	width = min(width, readingWidth)
	pictureRows, pictures := width/8, 0
	if preview.Asset != nil {
		pictureRows *= 2
	}
	for i, block := range preview.Blocks {
		if i > 0 && !Follows(block, preview.Blocks[i-1]) {
			page = append(page, nil)
		}
		if block.Kind == "image" && pictures < picturesPerPage && r.session.Theme().Pictures {
			pictures++
			page = append(page, r.picture(source{path: block.Picture, revision: preview.Revision}, width, pictureRows)...)
		}
		page = append(page, prose(block, styled(block, block.Text), draw.Faint(block.Ref), width)...)
	}
	return draw.Paragraphs(page, Appendix(preview, width)).Or("It has no readable text; its properties are on another tab")
}

// Appendix is what follows a payload's text: an asset's facts, and the assets that go along.
func Appendix(preview api.Preview, width int) draw.Block {
	width = min(width, readingWidth)
	return draw.Paragraphs(assetFacts(preview.Asset, width), draw.Section("Assets that go along", assets(preview.Assets, width), width))
}

// Follows reports whether a block comes right after the one before, without a blank line.
func Follows(block, before api.Block) bool {
	switch block.Kind {
	case "heading":
		return false
	case "item", "row", "link":
		return before.Kind == block.Kind || before.Kind == "heading"
	default:
		return before.Kind == "heading"
	}
}

func assets(bound []api.BoundAsset, width int) (list draw.Block) {
	for _, asset := range bound {
		state := draw.Faint(string(asset.State))
		if asset.State == api.AssetWithheld || asset.State == api.AssetChanged {
			state = draw.Warn(string(asset.State))
		}
		list = append(list, draw.Hang(draw.Faint("▣ "), draw.Dotted(draw.Plain(asset.Path), state), width)...)
	}
	return list
}

func toneOf(block api.Block) theme.Tone {
	switch {
	case block.Kind == "heading" && block.Level <= 1:
		return theme.Accent
	case block.Kind == "heading":
		return theme.Strong
	case block.Kind == "image":
		return theme.Faint
	default:
		return theme.Plain
	}
}

// prose lays out a block whose words and reference have been styled.
func prose(block api.Block, words, ref draw.Line, width int) draw.Block {
	switch block.Kind {
	case "item":
		indent := min(2*max(0, block.Level-1), width/2)
		marker := "• "
		if block.Number > 0 {
			marker = strconv.Itoa(block.Number) + ". "
		}
		return draw.Hang(draw.Join(draw.Space(indent), draw.Faint(marker)), words, width)
	case "code":
		return words.Wrap(width - 2).Indent(draw.Toned(theme.Border, "│ "))
	case "quote":
		return words.Wrap(width - 2).Indent(draw.Toned(theme.Border, "┃ "))
	case "link":
		return draw.Hang(draw.Faint("↗ "), draw.Dotted(words, ref), width)
	case "image":
		if len(words) == 0 {
			words = draw.Faint("image")
		}
		return draw.Hang(draw.Faint("▣ "), draw.Dotted(words, ref), width)
	default:
		return words.Wrap(width)
	}
}

// styled gives text a block's tone. A tab would be one space, which loses the indentation of code.
func styled(block api.Block, text string) draw.Line {
	return draw.Toned(toneOf(block), strings.ReplaceAll(text, "\t", "    "))
}

func (r *Reader) picture(from source, width, rows int) draw.Block {
	p := r.fetched[from]
	if p == nil {
		r.fetch(from)
		return make(draw.Block, rows) // keeps the text below from jumping
	}
	p.drawn = true
	switch {
	case p.err != nil:
		return draw.Warn("! Not drawn: " + p.err.Error()).Wrap(width)
	case p.sharp != nil:
		pixels := fitted(p.thumbnail.Rect.Size(), width, 2*rows) // two to a cell, as in halfBlocks
		return p.sharp.Cells(image.Pt(pixels.X, pixels.Y/2))
	default:
		return halfBlocks(p.thumbnail, width, rows)
	}
}

func (r *Reader) fetch(from source) {
	if r.loader.Busy() {
		return
	}
	ui.Load(r.session, &r.loader, fetchPicture(from, r.session.Graphics), func(fetched *picture, err error) {
		if err != nil {
			fetched = &picture{err: err}
		}
		r.fetched[from] = fetched
	})
}

// forgetUndrawn bounds the pictures that are kept, after a page has been drawn.
func (r *Reader) forgetUndrawn() {
	for from, p := range r.fetched {
		if !p.drawn && len(r.fetched) > picturesPerPage {
			delete(r.fetched, from)
		}
		p.drawn = false
	}
}
