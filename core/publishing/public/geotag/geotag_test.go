package geotag_test

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/tiff"

	"github.com/wftui/wftui/core/publishing/public/geotag"
	"github.com/wftui/wftui/fixtures/need"
)

func remove(t *testing.T, file []byte) []byte {
	t.Helper()
	stream, err := geotag.Remove(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))))
	if err != nil {
		t.Fatal(err)
	}
	cleaned, err := io.ReadAll(stream)
	if err != nil || len(cleaned) != len(file) {
		t.Fatalf("got %d bytes of %d, and %v", len(cleaned), len(file), err)
	}
	return cleaned
}

func exiftool(t *testing.T, args ...string) string {
	t.Helper()
	said, err := exec.Command("exiftool", args...).CombinedOutput()
	if err != nil {
		t.Fatalf("exiftool %q: %v\n%s", args, err, said)
	}
	return string(said)
}

func TestPicturesLoseOnlyTheirPosition(t *testing.T) {
	need.Program(t, "exiftool")
	picture := image.NewGray(image.Rect(0, 0, 8, 8))
	asJPEG, asPNG := func(w io.Writer) error { return jpeg.Encode(w, picture, nil) }, func(w io.Writer) error { return png.Encode(w, picture) }
	for _, format := range []struct {
		name    string
		encode  func(io.Writer) error
		options []string
	}{
		{"big-endian.jpg", asJPEG, []string{"-ExifByteOrder=MM"}},
		{"little-endian.jpg", asJPEG, []string{"-ExifByteOrder=II", "-api", "Compact=Shorthand"}},
		{"plain.png", asPNG, nil},
		{"compressed.png", asPNG, []string{"-z"}},
		{"a.tif", func(w io.Writer) error { return tiff.Encode(w, picture, nil) }, nil},
		{"a.gif", func(w io.Writer) error { return gif.Encode(w, picture, nil) }, nil},
	} {
		t.Run(format.name, func(t *testing.T) {
			var file bytes.Buffer
			name := filepath.Join(t.TempDir(), format.name)
			if err := format.encode(&file); err != nil || os.WriteFile(name, file.Bytes(), 0o600) != nil {
				t.Fatal("cannot write the picture", err)
			}
			exiftool(t, append(format.options, "-GPS:GPSLatitude=52.5", "-GPS:GPSLongitude=13.4", "-XMP:GPSLatitude=52.5", "-Artist=Studio", "-XMP:Title=Pier", name)...)
			if exiftool(t, "-a", "-*GPSL*", name) == "" {
				t.Fatal("the picture got no position")
			}
			tagged, err := os.ReadFile(name)
			if err != nil || !geotag.MayHave(tagged[:geotag.HeadBytes]) {
				t.Fatal("the format is not recognised", err)
			}
			cleaned := remove(t, tagged)
			if _, _, err := image.Decode(bytes.NewReader(cleaned)); err != nil || os.WriteFile(name, cleaned, 0o600) != nil {
				t.Fatal("the picture no longer decodes:", err)
			}
			left := exiftool(t, "-a", "-s3", "-*GPS*", "-Warning", "-Artist", "-Title", name)
			if words := strings.Fields(left); len(words) == 0 || slices.ContainsFunc(words, func(w string) bool { return w != "Studio" && w != "Pier" }) {
				t.Errorf("left: %q, want only the artist and the title", left)
			}
		})
	}
}

func TestVideosLoseTheirPosition(t *testing.T) {
	box := func(kind, body string) string {
		return string(binary.BigEndian.AppendUint32(nil, uint32(8+len(body)))) + kind + body
	}
	video := []byte(box("ftyp", "mp42") + box("moov",
		box("udta", box("\xa9xyz", "\x00\x12\x15\xc7+52.5167+013.3667/"))+
			box("ilst", box("data", "\x00\x00\x00\x01\x00\x00\x00\x00+52.5167+013.3667+034.000/")+box("data", "\x00\x00\x00\x01\x00\x00\x00\x00Harbour"))))
	if cleaned := remove(t, video); !geotag.MayHave(video) || bytes.Contains(cleaned, []byte("52.5")) || !bytes.Contains(cleaned, []byte("Harbour")) {
		t.Errorf("got %q", cleaned)
	}
}

func TestFilesWithoutAPositionStayAsTheyAre(t *testing.T) {
	random := rand.NewChaCha8([32]byte{1})
	for _, start := range []string{"\xff\xd8\xff", "\x89PNG\r\n\x1a\n"} {
		file := []byte(start)
		for range 500 { // signatures, each before noise
			for _, signature := range []string{"II*\x00\x08\x00\x00\x00\x05\x00", "MM\x00*", " a:GPS", "\x00\x00\x00\x20\xa9xyz"} {
				noise := make([]byte, 200)
				_, _ = random.Read(noise)
				file = append(append(file, signature...), noise...)
			}
		}
		if !bytes.Equal(remove(t, file), file) {
			t.Errorf("a file that starts with %q was changed", start)
		}
	}
}
