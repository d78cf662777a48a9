package repository_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

func readThrough(cache *repository.Cache, db *storage.DB, path string) (*storage.Tx, *content.Node) {
	draft := db.Draft()
	cache.Serve(draft)
	return draft, repository.Node(draft, path)
}

func TestTheCacheNeverOutlastsAnAcknowledgedEdit(t *testing.T) {
	db, dice, plain := openInMemory(t), editDice{searchDice{rand.New(rand.NewPCG(1, 1))}}, plainTree{&content.Node{}}
	cache, everSeen := repository.NewCache(db), map[string]bool{}
	for round := range 150 {
		edit := dice.edit(plain)
		if plain.apply(edit) {
			apply(t, db, edit)
		}
		for path := range plain.root.Walk("/") {
			everSeen[path] = true
		}
		if round%2 == 0 { // reading ahead must give the same
			cache.Expect(slices.Collect(maps.Keys(everSeen)))
		}
		for path := range everSeen {
			_, got := readThrough(cache, db, path)
			want := repository.Node(db.Draft(), path)
			if (got == nil) != (want == nil) || len(content.Diff(got, want)) > 0 {
				t.Fatalf("after %s, %s differs by %v", fmt.Sprint(edit.Op, " ", edit.Path, " ", edit.To), path, content.Diff(got, want))
			}
		}
	}
}

func TestACachedReadIsStillFoundOutdated(t *testing.T) {
	db := openInMemory(t)
	cache := repository.NewCache(db)
	apply(t, db, addPage("/a", "A"), addPage("/b", "B"))
	retitle := func(path string) {
		apply(t, db, content.Edit{Op: content.OpSet, Path: path + "/jcr:content", Props: content.Properties{content.TitleProp: content.String("New")}})
	}
	_, first := readThrough(cache, db, "/a")
	retitle("/b")
	draft, second := readThrough(cache, db, "/a")
	if first != second || repository.Outdated(draft, db.Draft()) {
		t.Error("an edit of another page voided the read")
	}
	retitle("/a")
	if !repository.Outdated(draft, db.Draft()) {
		t.Error("an edit of the page itself went unnoticed")
	}
}

func TestTheCacheTakesOverWhatAnEditHasWritten(t *testing.T) {
	db := openInMemory(t)
	cache := repository.NewCache(db)
	retitle := func(title string) content.Edit {
		return content.Edit{Op: content.OpSet, Path: "/a/b/jcr:content", Props: content.Properties{content.TitleProp: content.String(title)}}
	}
	apply(t, db, addPage("/a/b", "B"))
	readThrough(cache, db, "/a/b")
	apply(t, db, retitle("New"))
	if draft, page := readThrough(cache, db, "/a/b"); page.Body().Props[content.TitleProp].Text() != "New" || draft.Bytes() > 0 {
		t.Errorf("got %v, after reading %d bytes from the store", page.Body().Props, draft.Bytes())
	}
	apply(t, db, retitle("Moved"), content.Edit{Op: content.OpMove, Path: "/a", To: "/c"})
	if _, page := readThrough(cache, db, "/a/b"); page != nil {
		t.Error("the page is still at the path that it was edited at")
	}
}
