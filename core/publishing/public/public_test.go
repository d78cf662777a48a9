package public_test

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/publishing/public"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage/blob"
)

// published returns a document's files as one text, each after its name.
func published(t *testing.T, form public.Form, path string, document content.LazyTree) string {
	t.Helper()
	var all strings.Builder
	for _, file := range form.Files(path, document) {
		body, err := file.Open()
		if err != nil {
			t.Fatal(err)
		}
		all.WriteString("== " + file.Name + "\n")
		if n, err := io.Copy(&all, body); err != nil || n != body.Size || body.Close() != nil {
			t.Fatalf("%s: read %d of %d bytes: %v", file.Name, n, body.Size, err)
		}
	}
	return all.String()
}

func texts(pairs ...string) content.Properties {
	props := content.Properties{}
	for i := 0; i < len(pairs); i += 2 {
		props[pairs[i]] = content.String(pairs[i+1])
	}
	return props
}

func TestWhatIsPrivateStaysIn(t *testing.T) {
	page := content.NewPage(texts("jcr:title", "public", "cq:lastModifiedBy", "PRIVATE", "cq:lastReplicatedBy_preview", "PRIVATE",
		content.ImportedProp, "PRIVATE", "writtenBy", "public", "shop:latitude", "public"))
	page.Body().Children = []*content.Node{
		{Name: "comments", Props: texts("jcr:createdBy", "PRIVATE", "text", "public"), Children: []*content.Node{
			{Name: "cq:annotations", Props: texts("text", "PRIVATE")},
		}},
		{Name: "rep:cugPolicy", Props: texts("rep:principalNames", "PRIVATE")},
	}
	if got := published(t, public.Form{}, "/content/p", page); strings.Contains(got, "PRIVATE") || strings.Count(got, "public") != 4 {
		t.Errorf("got %s", got)
	}
	if page.Body().Props["cq:lastModifiedBy"].Text() == "" || page.Find("jcr:content/comments/cq:annotations") == nil {
		t.Error("the stored page was changed")
	}
}

func TestWhatFollowsAnAssetInAPageIsNoPartOfIt(t *testing.T) {
	page := content.NewPage(nil)
	page.Body().Children = []*content.Node{
		{Name: "photo", Type: content.AssetType},
		{Name: content.AssetCommentsName, Props: texts("text", "Readers say")},
	}
	if got := published(t, public.Form{}, "/content/p", page); !strings.Contains(got, "Readers say") {
		t.Errorf("got %s", got)
	}
}

func TestAFolderOfASiteHasNoFile(t *testing.T) {
	folder := &content.Node{Type: content.PageType, Props: texts(content.SiteFileProp, content.SiteFolder)}
	if files := (public.Form{}).Files("/content/docs", folder); len(files) > 0 {
		t.Errorf("its files are %+v", files)
	}
}

// outlined is a page whose outline has no more than it must, as that of a stored revision.
type outlined struct{ *content.Node }

func (o outlined) Outline() *content.Node { return content.NewPage(o.Body().Props) }

func TestNestedFrontMatterGoesOut(t *testing.T) {
	const frontMatter = "---\nparams:\n  access: members\n---\n"
	page := content.NewPage(texts(content.SiteFileProp, "a.md", content.FrontMatterProp, frontMatter, content.MarkdownProp, "Text\n"))
	page.Body().Children = []*content.Node{{Name: "params", Type: content.UnstructuredType, Props: texts("access", "members")}}
	if got, want := published(t, public.Form{}, "/content/a", outlined{page}), "== /content/a.md\n"+frontMatter+"Text\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// streams is a shelf whose binaries can only be read from the start, as a database's.
type streams map[string]string

func (s streams) Put(entry blob.Entry, _ int64, file *os.File) error {
	data, err := os.ReadFile(file.Name())
	s[entry.Hash] = string(data)
	return err
}

func (streams) List(func(blob.Entry) error) error { return errors.ErrUnsupported }
func (streams) Delete(blob.Entry) error           { return errors.ErrUnsupported }

func (s streams) Get(hash string) (io.ReadCloser, error) {
	return io.NopCloser(strings.NewReader(s[hash])), nil
}

func TestAPositionGoesOutOnlyIfAskedFor(t *testing.T) {
	const photo = "\xff\xd8\xff <rdf:Description exif:GPSLatitude='52,31N' dc:title='Pier'/>"
	for name, open := range map[string]func(dir string) (*blob.Store, error){
		"files":   blob.Open,
		"streams": func(dir string) (*blob.Store, error) { return blob.OpenOn(streams{}, dir) },
	} {
		blobs, err := open(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		binary, err := blobs.Store(strings.NewReader(photo))
		if err != nil {
			t.Fatal(err)
		}
		file := content.NewFile("image", binary, "image/jpeg")
		asset, page := content.NewAsset(nil, file), content.NewPage(nil)
		asset.Find(content.MetadataPath).Props = texts("exif:GPSLatitude", "52,31N", "Iptc4xmpExt:LocationCreated.GPSLongitude", "52,31N")
		page.Body().Children = []*content.Node{file}
		inSite := content.NewAsset(texts(content.SiteFileProp, "a.jpg"), file)
		for i, c := range []struct {
			document  *content.Node
			keep      bool
			positions int
		}{{asset, false, 0}, {asset, true, 3}, {page, false, 0}, {page, true, 1}, {inSite, false, 1}} {
			got := published(t, public.Form{Blobs: blobs, KeepPositions: c.keep}, "/content/a.jpg", c.document)
			if strings.Count(got, "52,31N") != c.positions || !strings.Contains(got, "Pier") {
				t.Errorf("%s, case %d: want %d positions, got %s", name, i, c.positions, got)
			}
		}
	}
}
