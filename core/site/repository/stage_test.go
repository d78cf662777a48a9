package repository_test

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/site/search"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/memory"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openInMemory(t testing.TB) *storage.DB {
	db, err := storage.Open(memory.New())
	must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func apply(t testing.TB, db *storage.DB, edits ...content.Edit) {
	t.Helper()
	for _, edit := range edits {
		must(t, db.Update(t.Context(), func(tx *storage.Tx) error { return repository.Writer{Tx: tx, By: "author"}.Apply(edit) }))
	}
}

func view[T any](t testing.TB, db *storage.DB, read func(storage.Reader) T) (result T) {
	t.Helper()
	must(t, db.View(func(r storage.Reader) error {
		result = read(r)
		return nil
	}))
	return result
}

func page(title string) *content.Node {
	return content.NewPage(content.Properties{content.TitleProp: content.String(title)})
}

func addPage(path, title string) content.Edit {
	return content.Edit{Op: content.OpAdd, Path: path, Node: page(title)}
}

// describe words all that a reader can see of the tree.
func describe(r storage.Reader) string {
	var lines []string
	for path, node := range repository.Tree(r, "/").Walk("/") {
		lines = append(lines, fmt.Sprint(path, " ", node.Type, node.Props, repository.ChildNames(r, path)))
	}
	return fmt.Sprintln(repository.Count(r), "documents") + strings.Join(lines, "\n")
}

func records(r storage.Reader) map[string]int {
	counts := map[string]int{}
	for _, table := range storage.Portable(storage.Format) {
		for range table.Encoded(r) {
			counts[table.Name()]++
		}
	}
	delete(counts, "number")
	delete(counts, "stage list")
	return counts
}

func wantSound(t *testing.T, db *storage.DB) {
	t.Helper()
	must(t, db.View(func(r storage.Reader) error {
		storage.Verify(r, func(flaw storage.Flaw) { t.Errorf("%s: %s", flaw.Place, flaw.Problem) })
		return repository.Verify(t.Context(), r, func(flaw repository.Flaw) { t.Errorf("%s: %s", flaw.Place, flaw.Problem) })
	}))
}

func commit(t *testing.T, db *storage.DB, stage *repository.Stage) {
	t.Helper()
	must(t, db.Update(t.Context(), func(tx *storage.Tx) error { return stage.Commit(tx, nil) }))
}

// A stage is fed the edits that succeed in a second store, among enough others to fill several chunks.
func TestAStageIsAllOrNothingAndEqualsItsEdits(t *testing.T) {
	for seed := range uint64(6) {
		db, twin, dice, plain := openInMemory(t), openInMemory(t), editDice{searchDice{rand.New(rand.NewPCG(seed, 2))}}, plainTree{&content.Node{}}
		edits := func(n int, staged bool, use func(content.Edit)) {
			for range n {
				edit := dice.edit(plain)
				if (!staged || edit.Op != content.OpMove || edit.To == edit.Path) && plain.apply(edit) {
					apply(t, twin, edit)
					use(edit)
				}
			}
		}
		edits(40, false, func(edit content.Edit) { apply(t, db, edit) })
		before, recordsBefore := view(t, db, describe), view(t, db, records)
		stage, err := repository.Begin(t.Context(), db, []string{"/"}, repository.Writer{By: "importer"}, nil)
		must(t, err)
		for round := range 6 {
			edits(20, true, func(edit content.Edit) { must(t, stage.Apply(edit)) })
			for i := range 60 {
				filler := addPage(fmt.Sprintf("/filler/r%d/p%d", round, i), "filler")
				apply(t, twin, filler)
				must(t, stage.Put(repository.Incoming{Path: filler.Path, Root: filler.Node}))
			}
		}
		must(t, stage.Flush())
		if got := view(t, db, describe); got != before {
			t.Fatalf("seed %d: before the commit, readers see\n%s\nand not\n%s", seed, got, before)
		}
		wantSound(t, db)
		want := before
		if seed%2 == 0 {
			commit(t, db, stage)
			want = view(t, twin, describe)
		}
		must(t, stage.Close())
		must(t, search.Sweep(t.Context(), db))
		if got := view(t, db, describe); got != want {
			t.Fatalf("seed %d: in the end, readers see\n%s\nand not\n%s", seed, got, want)
		}
		if got := view(t, db, records); seed%2 == 1 && !maps.Equal(got, recordsBefore) {
			t.Errorf("seed %d: the rollback has left %v of %v", seed, got, recordsBefore)
		}
		wantSound(t, db)
	}
}

func TestOnlyWritersToAStagesSubtreeWait(t *testing.T) {
	db := openInMemory(t)
	apply(t, db, addPage("/site/a", "old"), addPage("/other", "other"))
	stage, err := repository.Begin(t.Context(), db, []string{"/site/a"}, repository.Writer{By: "importer"}, nil)
	must(t, err)
	defer stage.Close()
	must(t, stage.Put(repository.Incoming{Path: "/site/a", Root: page("imported")}))
	must(t, stage.Flush())

	waiting := []content.Edit{
		{Op: content.OpSet, Path: "/site/a/jcr:content", Props: content.Properties{"owner": content.String("web")}},
		{Op: content.OpMove, Path: "/site", To: "/site", Before: "other"},
	}
	tried, done := make(chan struct{}, 1000), make(chan error, len(waiting))
	for _, edit := range waiting {
		db.Submit(storage.Urgent, func(tx *storage.Tx) error {
			tried <- struct{}{}
			_ = tx.Try(func() error { return repository.Writer{Tx: tx}.Apply(edit) }) // it waits even so
			return nil
		}, func(err error) { done <- err })
	}
	for range 2 * len(waiting) {
		<-tried
	}
	apply(t, db, addPage("/site/b", "beside"), content.Edit{Op: content.OpSet, Path: "/site", Props: content.Properties{"n": content.Long(1)}})
	if len(done) > 0 {
		t.Fatalf("a writer to the subtree has not waited: %v", <-done)
	}
	commit(t, db, stage)
	for range waiting {
		must(t, <-done)
	}
	body := view(t, db, func(r storage.Reader) *content.Node { return repository.Node(r, "/site/a/jcr:content") })
	if body.Title() != "imported" || body.Props["owner"].Text() != "web" {
		t.Errorf("the page has %v", body.Props)
	}
	wantSound(t, db)
}

// restart returns what a process finds that opens the store after a kill.
func restart(t *testing.T, db *storage.DB) *storage.DB {
	copied := openInMemory(t)
	must(t, db.View(func(r storage.Reader) error {
		return copied.Update(t.Context(), func(tx *storage.Tx) (err error) {
			for _, table := range storage.Portable(storage.Format) {
				for record := range table.Encoded(r) {
					must(t, table.Load(tx, record))
				}
			}
			return nil
		})
	}))
	return copied
}

func TestAKilledStageIsRolledBackOrFollowedUp(t *testing.T) {
	db := openInMemory(t)
	apply(t, db, addPage("/site/p0", "old"))
	everywhere := func(string) bool { return true }
	stage, err := repository.Begin(t.Context(), db, []string{"/site"}, repository.Writer{By: "importer"}, everywhere)
	must(t, err)
	defer stage.Close()
	const pages = 600
	for i := range pages {
		must(t, stage.Put(repository.Incoming{Path: fmt.Sprint("/site/p", i), Root: page("new")}))
	}
	must(t, stage.Flush())

	early := restart(t, db)
	keeper := repository.StartKeeper(early, slog.Default())
	apply(t, early, addPage("/site/p1", "after the kill")) // waits for the rollback
	keeper.Close()
	if names := view(t, early, func(r storage.Reader) []string { return repository.ChildNames(r, "/site") }); !slices.Equal(names, []string{"p0", "p1"}) {
		t.Errorf("after a kill before the commit, the site has %d pages", len(names))
	}
	wantSound(t, early)

	commit(t, db, stage)
	late, heard := restart(t, db), map[string]int{}
	for range 2 {
		must(t, repository.AbandonedAftermath(t.Context(), late, func(piece *repository.Aftermath) error {
			return late.Update(context.Background(), func(tx *storage.Tx) error {
				for _, d := range piece.Take(tx) {
					heard[fmt.Sprint(piece.By, " ", d.Before != nil, " ", d.After.Title())]++
				}
				return nil
			})
		}))
	}
	if want := map[string]int{"importer true new": 1, "importer false new": pages - 1}; !maps.Equal(heard, want) {
		t.Errorf("after a kill after the commit, launchers hear of %v", heard)
	}
}

func TestHistoryOutlivesMovesAndRemovals(t *testing.T) {
	db := openInMemory(t)
	apply(t, db, addPage("/site/news/today", "first"))
	first := view(t, db, func(r storage.Reader) history.Ref { return repository.Stat(r, "/site/news/today").Revision })
	apply(t, db,
		content.Edit{Op: content.OpSet, Path: "/site/news/today/jcr:content", Props: content.Properties{content.TitleProp: content.String("second")}},
		content.Edit{Op: content.OpMove, Path: "/site/news/today", To: "/site/news/old"},
		content.Edit{Op: content.OpRemove, Path: "/site/news"},
		addPage("/site/news", "another"),
	)
	deleted := view(t, db, func(r storage.Reader) []*repository.Info { return repository.Deleted(r, "/site/news/old") })
	if len(deleted) != 1 || view(t, db, func(r storage.Reader) string { return repository.PathOf(r, first.Document) }) != "" {
		t.Fatalf("%d documents are deleted there, or the page still has a path", len(deleted))
	}
	must(t, db.Update(t.Context(), func(tx *storage.Tx) error {
		return repository.Writer{Tx: tx, By: "rescuer"}.Undelete("/site/news/old", first.Document)
	}))
	got := view(t, db, func(r storage.Reader) (story []string) {
		for v := range history.List(r, repository.Stat(r, repository.PathOf(r, first.Document)).Revision) {
			story = append(story, fmt.Sprint(v.By, " ", v.Action, " ", v.Root(r).Name, " ", v.Root(r).Title()))
		}
		return story
	})
	want := []string{"rescuer undeleted old second", "author moved old second", "author edited today second", "author created today first"}
	if !slices.Equal(got, want) {
		t.Errorf("the page's history is %q", got)
	}
	wantSound(t, db)
}

func TestMovesAndReorderingsWriteLittle(t *testing.T) {
	db, folder := openInMemory(t), &content.Node{Type: content.FolderType}
	var want []string
	for i := range 500 {
		child := page("child")
		child.Name = fmt.Sprint("p", i)
		folder.Children, want = append(folder.Children, child), append(want, child.Name)
	}
	apply(t, db, content.Edit{Op: content.OpAdd, Path: "/a/site", Node: folder})
	writes := 0
	count := func(edit content.Edit) {
		must(t, db.Update(t.Context(), func(tx *storage.Tx) error {
			start := tx.Savepoint()
			err := repository.Writer{Tx: tx}.Apply(edit)
			writes += tx.WritesSince(start)
			return err
		}))
	}
	count(content.Edit{Op: content.OpMove, Path: "/a/site", To: "/site"})
	const reorderings = 300 // into the same gaps, so that those are used up
	for i := range reorderings {
		name, at := want[len(want)-1], []int{0, 1, 250}[i%3]
		count(content.Edit{Op: content.OpMove, Path: "/site/" + name, To: "/site/" + name, Before: want[at]})
		want = slices.Insert(want[:len(want)-1], at, name)
	}
	if got := view(t, db, func(r storage.Reader) []string { return repository.ChildNames(r, "/site") }); !slices.Equal(got, want) {
		t.Errorf("the order is %q, want %q", got, want)
	}
	if writes > 20*reorderings {
		t.Errorf("they took %d writes", writes)
	}
}

func TestAMoveKeepsPathsWithinTheirLimits(t *testing.T) {
	db := openInMemory(t)
	apply(t, db, addPage("/a"+strings.Repeat("/b", content.MaxDepth-2), "deep"))
	err := db.Update(t.Context(), func(tx *storage.Tx) error {
		return repository.Writer{Tx: tx}.Apply(content.Edit{Op: content.OpMove, Path: "/a", To: "/x/a"})
	})
	if err == nil || !strings.Contains(err.Error(), "deeper than") {
		t.Errorf("the move gave %v", err)
	}
}
