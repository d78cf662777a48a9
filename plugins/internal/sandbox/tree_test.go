package sandbox_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/plugins/internal/sandbox"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/memory"
)

func randomEdit(dice *rand.Rand) content.Edit {
	path := func() (path string) {
		for depth := range 1 + dice.IntN(3) {
			path += "/" + []string{"a", "b", content.ContentName}[dice.IntN(min(3, 2+depth))]
		}
		return path
	}
	props := content.Properties{"n": content.Long(dice.Int64N(9))}
	edits := []content.Edit{
		{Op: content.OpAdd, Node: content.NewPage(props)}, {Op: content.OpAdd, Node: new(content.Node)},
		{Op: content.OpSet, Props: props}, {Op: content.OpSet, Unset: []string{"n"}},
		{Op: content.OpMove, To: path()}, {Op: content.OpRemove},
	}
	edit := edits[dice.IntN(len(edits))]
	edit.Path = path()
	return edit
}

// describe leaves out where jcr:content stands among its siblings, which the repository chooses.
func describe(root *content.Node) string {
	var lines []string
	for path, node := range root.Walk("/") {
		var names []string
		for _, child := range node.Children {
			if child.Name != content.ContentName {
				names = append(names, child.Name)
			}
		}
		if path != "/" {
			lines = append(lines, fmt.Sprint(path, " ", node.Type, node.Props["n"].Items, names))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func TestEditsDoWhatTheyDoInTheRepository(t *testing.T) {
	db, err := storage.Open(memory.New())
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	box, dice := sandbox.New(), rand.New(rand.NewPCG(1, 1))
	for range 500 {
		edit := randomEdit(dice)
		wantErr := db.Update(t.Context(), func(tx *storage.Tx) error { return repository.Writer{Tx: tx, By: "author"}.Apply(edit) })
		if err := box.Commit(edit); (err == nil) != (wantErr == nil) {
			t.Fatalf("%+v gives %v, and in the repository %v", edit, err, wantErr)
		}
		if got, want := describe(box.Content().Find("/")), describe(repository.Tree(db.Draft(), "/")); got != want {
			t.Fatalf("%+v leaves\n%s\nand in the repository\n%s", edit, got, want)
		}
	}
}
