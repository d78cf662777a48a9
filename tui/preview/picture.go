package preview

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	_ "image/gif" // the formats that are drawn
	_ "image/jpeg"
	_ "image/png"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"
	scale "golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // and this one

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
)

const (
	mostMegabytes   = 16
	mostMegapixels  = 25
	thumbnailWidth  = readingWidth
	thumbnailHeight = readingWidth / 2
	// The most pixels that a terminal with graphics is sent. More would only slow a connection down.
	sharpWidth, sharpHeight = 960, 640
)

// decoders bounds the memory that all of a server's consoles spend on full-size images.
var decoders = make(chan struct{}, 2)

type thumbnail = *image.RGBA

// source is where a picture is fetched from. Each revision is fetched anew, since that is what gets approved.
type source struct {
	path, revision string
	task           string // that shows that revision of an asset; "" for a file as it is now
}

func sourceOf(p api.TaskPicture) source {
	return source{path: p.Path, revision: p.Revision, task: p.ID}
}

func (s source) download(ctx context.Context, client api.Client, into io.Writer) error {
	if s.task == "" {
		return api.ReadFile.Download(ctx, client, api.NodeRequest{Path: s.path}, into)
	}
	return api.ReadTaskPicture.Download(ctx, client, api.TaskPicture{ID: s.task, Path: s.path, Revision: s.revision}, into)
}

type picture struct {
	thumbnail thumbnail
	sharp     *draw.Picture // nil unless the terminal has graphics
	err       error
	drawn     bool // since the reader last tidied up
}

func fetchPicture(from source, sharp bool) ui.Job[*picture] {
	return func(ctx context.Context, client api.Client) (*picture, error) {
		select {
		case decoders <- struct{}{}:
			defer func() { <-decoders }()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		var file boundedFile
		err := from.download(ctx, client, &file)
		if fault.CodeOf(err) == fault.NotFound || err != nil && !strings.HasPrefix(from.path, "/") {
			return nil, fault.NotFound.New("it is missing, or you have no grant to read it")
		} else if err != nil {
			return nil, err
		}
		return decodePicture(file, sharp)
	}
}

type boundedFile []byte

func (f *boundedFile) Write(more []byte) (int, error) {
	if len(*f)+len(more) > mostMegabytes<<20 {
		return 0, fault.Invalid.New("the image is larger than %d MiB", mostMegabytes)
	}
	*f = append(*f, more...)
	return len(more), nil
}

func decodePicture(file []byte, sharp bool) (*picture, error) {
	config, _, err := image.DecodeConfig(bytes.NewReader(file))
	if err != nil {
		return nil, fault.Invalid.New("it is not a JPEG, PNG, GIF or WebP image")
	}
	if pixels := float64(config.Width) * float64(config.Height); pixels == 0 || pixels > mostMegapixels*1e6 {
		return nil, fault.Invalid.New("the image has %d×%d pixels; the limit is %d million", config.Width, config.Height, mostMegapixels)
	}
	full, _, err := image.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, fault.Invalid.New("the image is damaged: %v", err)
	}
	// Sampling first makes the cost of smoothing independent of the image's size.
	sampled := resized(scale.ApproxBiLinear, full, 4*thumbnailWidth, 4*thumbnailHeight)
	decoded := &picture{thumbnail: resized(scale.BiLinear, sampled, thumbnailWidth, thumbnailHeight)}
	if sharp {
		decoded.sharp, err = draw.NewPicture(resized(scale.ApproxBiLinear, full, min(config.Width, sharpWidth), min(config.Height, sharpHeight)))
	}
	return decoded, err
}

// resized fits an image into a size, on white, as a page would show it.
func resized(scaler scale.Scaler, source image.Image, width, height int) *image.RGBA {
	scaled := image.NewRGBA(image.Rectangle{Max: fitted(source.Bounds().Size(), width, height)})
	scale.Draw(scaled, scaled.Rect, image.NewUniform(color.White), image.Point{}, scale.Src)
	scaler.Scale(scaled, scaled.Rect, source, source.Bounds(), scale.Over, nil)
	return scaled
}

// fitted scales a size to the largest that fits into another.
func fitted(size image.Point, width, height int) image.Point {
	ratio := min(float64(width)/float64(size.X), float64(height)/float64(size.Y))
	return image.Pt(max(1, int(float64(size.X)*ratio+0.5)), max(2, int(float64(size.Y)*ratio+0.5)))
}

// halfBlocks draws two pixels in each cell, which makes them about square.
func halfBlocks(source thumbnail, width, rows int) (block draw.Block) {
	pixels := resized(scale.CatmullRom, source, width, 2*rows)
	for y := 0; y+1 < pixels.Rect.Dy(); y += 2 {
		var row strings.Builder
		for x := range pixels.Rect.Dx() {
			top, bottom := pixels.RGBAAt(x, y), pixels.RGBAAt(x, y+1)
			fmt.Fprintf(&row, "%s▀", ansi.Style{}.ForegroundColor(top).BackgroundColor(bottom))
		}
		block = append(block, draw.Painted(row.String()+ansi.ResetStyle))
	}
	return block
}
