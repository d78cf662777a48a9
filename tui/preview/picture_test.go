package preview

import (
	"bytes"
	"image"
	"image/png"
	"strings"
	"testing"
)

func TestImagesPastTheLimitsAreRefusedBeforeDecoding(t *testing.T) {
	var small bytes.Buffer
	if err := png.Encode(&small, image.NewGray(image.Rect(0, 0, 64, 64))); err != nil {
		t.Fatal(err)
	}
	for want, file := range map[string][]byte{
		"65535×65535 pixels": []byte("GIF89a\xff\xff\xff\xff\x00\x00\x00"),
		"not a JPEG":         []byte("<svg/>"),
		"damaged":            small.Bytes()[:small.Len()/2],
	} {
		if _, err := decodePicture(file, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := new(boundedFile).Write(make([]byte, mostMegabytes<<20+1)); err == nil {
		t.Error("a file past the limit was taken")
	}
}

func TestAPictureOfAnyShapeFitsItsArea(t *testing.T) {
	for _, size := range []image.Point{{1, 1}, {100, 2}, {1, 50}} {
		block := halfBlocks(image.NewRGBA(image.Rectangle{Max: size}), 30, 8)
		if len(block) == 0 || len(block) > 8 || block.Width() > 30 {
			t.Errorf("%v is drawn in %d×%d cells", size, block.Width(), len(block))
		}
	}
}
