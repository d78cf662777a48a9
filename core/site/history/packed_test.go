package history

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/memory"
)

// storeRevisions appends each tree as a revision of document 7, and leaves nothing of them in the cache.
func storeRevisions(t *testing.T, roots ...*content.Node) *storage.DB {
	t.Helper()
	db, err := storage.Open(memory.New())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	err = db.Update(t.Context(), func(tx *storage.Tx) error {
		for i, root := range roots {
			Append(tx, &Revision{Ref: Ref{7, uint64(i + 1)}, Path: "/page"}, Get(tx, Ref{7, uint64(i)}), root)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	lately = nodeCache{}
	return db
}

func TestALazyReadVisitsWhatWasStored(t *testing.T) {
	withFile, page := samplePage(rand.New(rand.NewPCG(1, 2)), 20), samplePage(rand.New(rand.NewPCG(1, 2)), 20)
	delete(page.Body().Props, "file")
	page.Body().Props["tags"] = content.Strings(strings.Fields(strings.Repeat("a b c ", 30))...)
	states := []*content.Node{page, withProperty(page, 3, "text", "edited"), withFile, {Name: "page", Type: content.FolderType}}
	err := storeRevisions(t, states...).View(func(r storage.Reader) error {
		for i, want := range states {
			ref := Ref{7, uint64(i + 1)}
			tree := ReadLazily(r, ref)
			if got := content.Build(tree); got.Name != "page" || !bytes.Equal(encode(nil, got), encode(nil, want)) {
				t.Errorf("a visit of revision %d differs: %v", ref.Number, content.Diff(got, want))
			}
			body := tree.Outline().Body()
			if len(body.Props) != len(want.Body().Props) || (len(body.Children) > 0) != (want == withFile) {
				t.Errorf("the outline of revision %d has %d properties and %d children", ref.Number, len(body.Props), len(body.Children))
			}
			if got := Read(r, ref); !bytes.Equal(encode(nil, got), encode(nil, want)) {
				t.Errorf("revision %d differs after a lazy read: %v", ref.Number, content.Diff(got, want))
			}
		}
		if tree := ReadLazily(r, Ref{7, 9}); tree != nil {
			t.Errorf("a missing revision gives %v", tree)
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

func TestALazyReadReportsDamage(t *testing.T) {
	page := content.NewPage(content.Properties{"text": content.String("approved")})
	err := storeRevisions(t, page).View(func(r storage.Reader) error {
		damaged := Get(r, Ref{7, 1})
		damaged.Body.Data = compress(bytes.Replace(encode(nil, page), []byte("approved"), []byte("approvee"), 1))
		if tree := damaged.Lazily(r); tree != nil {
			t.Errorf("it gives %v", content.Build(tree))
		}
		return nil
	})
	if err == nil || !strings.Contains(err.Error(), "a stored revision of /page is damaged") {
		t.Errorf("got %v", err)
	}
}
