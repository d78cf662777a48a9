package public_test

import (
	"archive/zip"
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/publishing/public"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage/blob"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// zipOf takes names and contents in turn.
func zipOf(files ...string) string {
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	for file := range slices.Chunk(files, 2) {
		must(io.WriteString(must(archive.Create(file[0])), file[1]))
	}
	must(0, archive.Close())
	return zipped.String()
}

// unzipped lists names and contents in order, and those of inner zips.
func unzipped(zipped string) (listed string) {
	for _, entry := range must(zip.NewReader(strings.NewReader(zipped), int64(len(zipped)))).File {
		text := string(must(io.ReadAll(must(entry.Open()))))
		if strings.HasPrefix(text, "PK") {
			text = unzipped(text)
		}
		listed += entry.Name + "[" + text + "]"
	}
	return listed
}

func TestPicturesInAZipLoseTheirPositions(t *testing.T) {
	const position = " exif:GPSLatitude='52,31N'"
	const photo = "\xff\xd8\xff <rdf:Description" + position + " dc:title='Pier'/>"
	blank := strings.Replace(photo, position, strings.Repeat(" ", len(position)), 1)
	pressKit := func(picture string) string {
		return zipOf("notes.xml", position, "photos/", "", "a.jpg", picture, "brief.docx", zipOf("word/media/image1.jpeg", picture), "last.txt", "End")
	}
	tooDeep := photo
	for range 9 {
		tooDeep = zipOf("inner", tooDeep)
	}
	for _, blobs := range []*blob.Store{must(blob.Open(t.TempDir())), must(blob.OpenOn(streams{}, t.TempDir()))} {
		assetOf := func(file string) *content.Node {
			return content.NewAsset(nil, content.NewFile(content.OriginalName, must(blobs.Store(strings.NewReader(file))), "application/zip"))
		}
		publish := func(file string, keep bool) string {
			all := published(t, public.Form{Blobs: blobs, KeepPositions: keep}, "/a", assetOf(file))
			return all[len("== /a\n"):strings.LastIndex(all, "== /a.json")]
		}
		if got, want := unzipped(publish(pressKit(photo), false)), unzipped(pressKit(blank)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		for file, keep := range map[string]bool{pressKit(photo): true, pressKit(blank): false, "PK\x03\x04 and no zip": false} {
			if got := publish(file, keep); got != file {
				t.Errorf("%q has become %q", file, got)
			}
		}
		if _, err := (public.Form{Blobs: blobs}).Files("/a", assetOf(tooDeep))[0].Open(); err == nil || !strings.Contains(err.Error(), "nested deeper") {
			t.Errorf("a zip that is too deep to look into gives %v", err)
		}
	}
}
