package assets_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/site/content"
)

// wantColour looks at the middle of a quarter of the picture.
func wantColour(t *testing.T, what string, picture image.Image, quarter image.Point, want color.Color) {
	t.Helper()
	size := picture.Bounds().Size()
	got := picture.At(size.X*(1+2*quarter.X)/4, size.Y*(1+2*quarter.Y)/4)
	r, g, b, a := got.RGBA()
	wantR, wantG, wantB, wantA := want.RGBA()
	for _, pair := range [][2]uint32{{r, wantR}, {g, wantG}, {b, wantB}, {a, wantA}} {
		if max(pair[0], pair[1])-min(pair[0], pair[1]) > 0x1000 {
			t.Errorf("%s: quarter %v is %v, want %v", what, quarter, got, want)
			return
		}
	}
}

func TestRenditionsFitTheirBoxesAndAreNeverEnlarged(t *testing.T) {
	l := newLibrary(t)
	l.add("large.jpg", asJPEG(flag(2001, 1001, blue)))
	l.add("camera.jpg", asJPEG(flag(301, 3841, blue), exifOrientation(1))) // large enough to be decoded at half size
	l.add("small.png", asPNG(flag(60, 30, blue)))
	l.add("line.png", asPNG(flag(3000, 1, blue)))
	for name, want := range map[string]image.Point{
		"large.jpg" + renditions + web:                            {1280, 640},
		"large.jpg" + renditions + thumbnail:                      {319, 160},
		"large.jpg" + renditions + "cq5dam.thumbnail.140.100.png": {140, 70},
		"large.jpg" + renditions + "cq5dam.thumbnail.48.48.png":   {48, 24},
		"camera.jpg" + renditions + web:                           {100, 1280},
		"small.png" + renditions + web:                            {60, 30},
		"line.png" + renditions + thumbnail:                       {319, 1},
	} {
		picture := l.picture(name)
		if got := picture.Bounds().Size(); got != want {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
		wantColour(t, name, picture, image.Pt(1, 1), blue)
	}
}

func TestRenditionsAreUprightAndCarryNoMetadata(t *testing.T) {
	l := newLibrary(t)
	for i, redQuarter := range []image.Point{{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}, {1, 0}, {1, 1}, {0, 1}} {
		name := fmt.Sprintf("%d.jpg", i+1)
		l.add(name, asJPEG(flag(400, 200, blue), exifOrientation(byte(i+1))))
		picture := l.picture(name + renditions + thumbnail)
		if size := picture.Bounds().Size(); size.X < size.Y != (i >= 4) {
			t.Errorf("%s is %v", name, size)
		}
		wantColour(t, name, picture, redQuarter, red)
		if bytes.Contains(l.read(name+renditions+web), []byte("Exif")) {
			t.Errorf("the web rendition of %s has EXIF", name)
		}
	}
}

func TestTransparencyStaysInPNGAndTurnsWhiteInJPEG(t *testing.T) {
	l := newLibrary(t)
	l.add("logo.png", asPNG(flag(700, 700, color.NRGBA{G: 255})))
	small := l.picture("logo.png" + renditions + thumbnail)
	wantColour(t, "PNG", small, image.Pt(1, 1), color.Transparent)
	wantColour(t, "JPEG", l.picture("logo.png"+renditions+web), image.Pt(1, 1), color.White)
	for x := range small.Bounds().Dx() {
		if _, green, _, _ := small.At(x, 10).RGBA(); green > 0 {
			t.Fatalf("the hidden green shows in column %d", x)
		}
	}
}

func TestABadFileFailsItsOwnInstanceAndIsKept(t *testing.T) {
	huge := asPNG(flag(8, 8, blue))
	copy(huge[16:], "\x00\x00\x80\x00\x00\x00\x80\x00")
	binary.BigEndian.PutUint32(huge[29:], crc32.ChecksumIEEE(huge[12:29]))
	photo := asJPEG(flag(400, 400, blue))
	l := newLibrary(t)
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"cut.jpg":    {photo[:len(photo)/2], "JPEG file is damaged"},
		"text.png":   {[]byte("not a picture"), "PNG file is damaged"},
		"cut.tif":    {[]byte("II*\x00\xff\xff\x00\x00"), "TIFF file is damaged"},
		"huge.png":   {huge, "32768×32768 pixels; the limit is 128 million"},
		"empty.pdf":  {[]byte("%PDF-1.4\n"), "PDF file is damaged"},
		"long.pdf":   {asPDF("Long", make([]string, 2001)...), "2001 pages; the limit is 2000"},
		"cut.docx":   {wordDocument()[:300], "DOCX file is damaged"},
		"deep.docx":  {asOffice("a.xml", map[string]string{"a.xml": strings.Repeat("<a>", 1001)}), "more than 1000 deep"},
		"blank.pptx": {asOffice("missing.xml", map[string]string{}), "PPTX file is damaged"},
	} {
		l.upload(name, c.file)
		if got := l.failure(name); !strings.Contains(got, c.want) {
			t.Errorf("%s failed with %q, want %q", name, got, c.want)
		}
		if !bytes.Equal(l.read(name), c.file) {
			t.Errorf("the original of %s has changed", name)
		}
	}
	l.add("sound.xyz", []byte{0, 1, 2, 3})
	l.wantChildren(dam+"sound.xyz"+renditions, "original")
	l.add("misnamed.png", photo)
	l.wantMetadata("misnamed.png", map[string]string{"dc:format": "image/jpeg"})
}

func TestAProfileIsInheritedAndAddsRenditionsStepsAndAWorkflow(t *testing.T) {
	l := newLibrary(t)
	l.Sync("id: stamp\nsteps: [{process: set, args: {stamped: done}}]")
	l.create(content.ProfileRoot+"/press", map[string]any{"steps": []string{"watermark Proof"}, "workflow": "stamp"})
	l.create(content.ProfileRoot+"/press/hero", map[string]any{"width": 500, "format": "png"})
	l.create(dam, map[string]any{"processingProfile": "press"})
	l.create(dam+"plain", map[string]any{"processingProfile": "none"})
	l.add("deep/a.jpg", asJPEG(flag(1000, 400, blue)))
	l.add("plain/b.jpg", asJPEG(flag(100, 40, blue)))

	if size := l.picture("deep/a.jpg" + renditions + "hero.png").Bounds().Size(); size != image.Pt(500, 200) {
		t.Errorf("the profile's rendition is %v", size)
	}
	marked, lightened := l.picture("deep/a.jpg"+renditions+"cq5dam.watermark.png"), 0
	for x := range marked.Bounds().Dx() {
		if _, green, _, _ := marked.At(x, 220).RGBA(); green > 0x8000 {
			lightened++
		}
	}
	if lightened < 100 {
		t.Errorf("the watermark covers %d pixels of a row", lightened)
	}
	if l.Props(dam + "deep/a.jpg")["stamped"].String() != "done" {
		t.Error("the profile's workflow has not run")
	}
	l.wantChildren(dam+"plain/b.jpg"+renditions, "original", "cq5dam.thumbnail.48.48.png", "cq5dam.thumbnail.140.100.png", thumbnail, web)

	preview := servicetest.Call(l.Workspace, l.Admin, api.PreviewNode, api.NodeRequest{Path: dam + "deep/a.jpg"})
	if picture := preview.Blocks[len(preview.Blocks)-1].Picture; !strings.HasSuffix(picture, thumbnail) || len(preview.Asset.Renditions) != 7 {
		t.Errorf("the preview draws %s, and lists %v", picture, preview.Asset.Renditions)
	}
}

func TestABadProfileIsNamed(t *testing.T) {
	l := newLibrary(t)
	l.create(content.ProfileRoot+"/wide/hero", map[string]any{"width": "very"})
	l.create(content.ProfileRoot+"/odd", map[string]any{"steps": "sharpen"})
	l.create(dam+"own", map[string]any{"workflow": "publish_example"})
	for i, c := range []struct{ profile, want string }{
		{"wide", `wide/hero: width is "very"`},
		{"odd", "sharpen: no step of that name"},
		{"gone", "there is none of that name"},
		{dam + "own", "there is none of that name"}, // or anyone who may upload could publish
	} {
		folder := fmt.Sprint(i)
		l.create(dam+folder, map[string]any{"processingProfile": c.profile})
		l.upload(folder+"/a.png", asPNG(flag(8, 8, blue)))
		if got := l.failure(folder + "/a.png"); !strings.Contains(got, c.want) {
			t.Errorf("the profile %s failed with %q, want %q", c.profile, got, c.want)
		}
	}
}
