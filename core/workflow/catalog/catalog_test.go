package catalog_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/memory"
)

// inChange runs a test's steps as one change of a new store.
func inChange(t *testing.T, steps func(tx *storage.Tx, c *catalog.Catalog)) {
	db, err := storage.Open(memory.New())
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	err = db.Update(t.Context(), func(tx *storage.Tx) error {
		steps(tx, new(catalog.Catalog))
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func add(tx *storage.Tx, id, steps string) string {
	return fmt.Sprint(catalog.Add(tx, catalog.Source{ID: id, Text: fmt.Sprintf("{id: %s, steps: [%s]}", id, steps)}))
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// firstStep summarises the first step of a version of m, or gives the code of the error.
func firstStep(tx *storage.Tx, c *catalog.Catalog, number int) string {
	version, err := c.Version(tx, "m", number)
	if err != nil {
		return string(fault.CodeOf(err))
	}
	return version.Steps[0].Summary()
}

func TestOnlyAChangedTextMakesAVersion(t *testing.T) {
	inChange(t, func(tx *storage.Tx, c *catalog.Catalog) {
		expect(t, "the first", add(tx, "m", "process: a"), "1 false")
		expect(t, "the same again", add(tx, "m", "process: a"), "1 true")
		expect(t, "a change", add(tx, "m", "process: b"), "2 false")
		expect(t, "going back", add(tx, "m", "process: a"), "3 false")
		expect(t, "an earlier version", firstStep(tx, c, 2), "b")
		expect(t, "the latest", firstStep(tx, c, 0), "a")
		expect(t, "a later one", firstStep(tx, c, 4), "not_found")
	})
}

func TestADeletedVersionsNumberIsNotUsedAgain(t *testing.T) {
	inChange(t, func(tx *storage.Tx, c *catalog.Catalog) {
		add(tx, "m", "process: a")
		add(tx, "m", "process: b")
		add(tx, "other", "process: a")
		expect(t, "before", firstStep(tx, c, 2), "b")

		catalog.Delete(tx, "m", 2)
		expect(t, "the deleted one, though it was parsed", firstStep(tx, c, 2), "not_found")
		expect(t, "the latest", firstStep(tx, c, 0), "a")

		catalog.Delete(tx, "m", 1)
		expect(t, "models", fmt.Sprint(slices.Collect(catalog.IDs(tx))), "[other]")
		expect(t, "the next", add(tx, "m", "process: a"), "3 false")
	})
}

func TestARolledBackVersionIsNotServedFromTheCache(t *testing.T) {
	inChange(t, func(tx *storage.Tx, c *catalog.Catalog) {
		_ = tx.Try(func() error {
			add(tx, "m", "process: lost")
			expect(t, "within the change", firstStep(tx, c, 1), "lost")
			return errors.New("take it back")
		})
		add(tx, "m", "process: kept")
		expect(t, "afterwards", firstStep(tx, c, 1), "kept")
	})
}

func TestChildrenAreFollowedOnceEach(t *testing.T) {
	inChange(t, func(tx *storage.Tx, c *catalog.Catalog) {
		add(tx, "a", "container: b, container: c")
		add(tx, "b", "container: c")
		root, _ := c.Version(tx, "a", 0)
		_, err := c.WithChildren(tx, root)
		expect(t, "with a child missing", fault.CodeOf(err), fault.NotFound)

		add(tx, "c", "container: a")
		family, err := c.WithChildren(tx, root)
		var ids []string
		for _, version := range family {
			ids = append(ids, version.ID)
		}
		expect(t, "with a cycle", fmt.Sprint(ids, err), "[a b c] <nil>")
	})
}

func TestEachUserHasTheirOwnDrafts(t *testing.T) {
	inChange(t, func(tx *storage.Tx, _ *catalog.Catalog) {
		for _, draft := range []catalog.Draft{{User: "ed", Model: "b"}, {User: "ed", Model: "a"}, {User: "editor", Model: "b"}} {
			catalog.SaveDraft(tx, draft)
		}
		catalog.DiscardDraft(tx, "ed", "b")
		var models []string
		for _, draft := range catalog.Drafts(tx, "ed") {
			models = append(models, draft.Model)
		}
		expect(t, "what is left", fmt.Sprint(models), "[a]")
		expect(t, "the other user's stays", catalog.DraftOf(tx, "editor", "b") != nil, true)
	})
}
