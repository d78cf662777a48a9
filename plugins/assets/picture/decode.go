// Package picture decodes an image once, and makes upright sRGB renditions of it.
package picture

import (
	"bufio"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/gif"
	"image/png"
	"io"

	"github.com/bep/imagemeta"
	"github.com/kovidgoyal/imaging/jpeg"
	"github.com/kovidgoyal/imaging/prism/meta/autometa"
	"github.com/kovidgoyal/imaging/prism/meta/icc"
	"golang.org/x/image/webp"

	"github.com/wftui/wftui/plugins/assets/halfjpeg"
	"github.com/wftui/wftui/plugins/assets/media"
)

// MaxMegapixels bounds the memory that decoding takes.
const MaxMegapixels = 128

// Picture is decoded pixels, and what is needed to show them properly.
type Picture struct {
	pixels      image.Image
	size        image.Point // as stored; pixels may be smaller
	orientation orientation
	profile     *icc.Profile // nil for sRGB
}

// New returns a picture of pixels that are upright and in sRGB.
func New(pixels image.Image) *Picture { return &Picture{pixels: pixels, size: pixels.Bounds().Size()} }

// Size returns the stored width and height without decoding any pixels.
func Size(file media.File) (image.Point, error) {
	config, err := configOf(file)
	return image.Pt(config.Width, config.Height), err
}

func configOf(file media.File) (config image.Config, err error) {
	switch stream := bufio.NewReader(file.Reader()); file.Type {
	case media.JPEG:
		config, err = jpeg.DecodeConfig(stream)
	case media.PNG:
		config, err = png.DecodeConfig(stream)
	case media.GIF:
		config, err = gif.DecodeConfig(stream)
	case media.WebP:
		config, err = webp.DecodeConfig(stream)
	default:
		config, err = tiffConfig(file)
	}
	if err == nil && (config.Width <= 0 || config.Height <= 0) {
		err = errors.New("it has no pixels")
	}
	if err != nil {
		return image.Config{}, file.Damaged(err)
	}
	return config, nil
}

// Decode reads a file's first page or frame, in enough detail for specs.
func Decode(file media.File, specs []Spec) (*Picture, error) {
	size, err := Size(file)
	if err != nil {
		return nil, err
	}
	if float64(size.X)*float64(size.Y) > MaxMegapixels*1e6 {
		return nil, fmt.Errorf("the image has %d×%d pixels; the limit is %d million", size.X, size.Y, MaxMegapixels)
	}
	p := &Picture{size: size, orientation: orientationOf(file), profile: profileOf(file)}
	needed := fit(size, p.orientation.turn(Largest(specs)))
	if file.Type == media.JPEG && canHalve(size, needed) && file.Size <= int64(size.X*size.Y) { // it is read into memory
		if p.pixels, err = decodeHalf(file); err == nil {
			return p, nil
		}
	}
	if p.pixels, err = decodePixels(file, size); err != nil {
		return nil, file.Damaged(err)
	}
	if straight, ok := p.pixels.(*image.NRGBA); ok && needed != size {
		p.pixels = premultiplied(straight)
	}
	return p, nil
}

// premultiplied converts pixels in place, since shrinking would otherwise copy them all.
func premultiplied(straight *image.NRGBA) *image.RGBA {
	converted := &image.RGBA{Pix: straight.Pix, Stride: straight.Stride, Rect: straight.Rect}
	draw.Draw(converted, converted.Rect, straight, straight.Rect.Min, draw.Src)
	return converted
}

func decodeHalf(file media.File) (image.Image, error) {
	whole := make([]byte, file.Size)
	if _, err := io.ReadFull(file.Reader(), whole); err != nil {
		return nil, err
	}
	return halfjpeg.Decode(whole)
}

func decodePixels(file media.File, size image.Point) (image.Image, error) {
	switch stream := bufio.NewReaderSize(file.Reader(), 64<<10); file.Type {
	case media.JPEG:
		return jpeg.Decode(stream)
	case media.PNG:
		return png.Decode(stream)
	case media.GIF:
		return decodeGIF(stream, size)
	case media.WebP:
		return webp.Decode(stream)
	default:
		return decodeTIFF(file)
	}
}

// decodeGIF puts the first frame, which may be smaller, on the whole canvas.
func decodeGIF(stream io.Reader, size image.Point) (image.Image, error) {
	frame, err := gif.Decode(stream)
	if err != nil {
		return nil, err
	}
	canvas := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(canvas, frame.Bounds(), frame, frame.Bounds().Min, draw.Src)
	return canvas, nil
}

// profileOf ignores a colour profile that cannot be read, as browsers do.
func profileOf(file media.File) *icc.Profile {
	if file.Type == media.TIFF {
		return tiffProfile(file)
	}
	data, _, err := autometa.Load(file.Reader())
	if err != nil || data == nil {
		return nil
	}
	profile, _ := data.ICCProfile()
	return profile
}

// TagFormat returns the name that package imagemeta has for a type of picture.
func TagFormat(t media.Type) imagemeta.ImageFormat {
	return map[media.Type]imagemeta.ImageFormat{
		media.JPEG: imagemeta.JPEG, media.PNG: imagemeta.PNG, media.GIF: imagemeta.GIF, media.TIFF: imagemeta.TIFF, media.WebP: imagemeta.WebP,
	}[t]
}
