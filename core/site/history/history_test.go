package history

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/memory"
)

func randomText(dice *rand.Rand, words int) string {
	var text strings.Builder
	for range words {
		fmt.Fprintf(&text, "%x ", dice.Uint32())
	}
	return text.String()
}

func samplePage(dice *rand.Rand, components int) *content.Node {
	var ids content.IDSource
	page := content.NewPage(content.Properties{
		"empty": content.Strings(), "list": content.Strings("a", ""), "n": content.Long(7),
		"file": content.Blob(content.Binary{Hash: "abc", Size: 1 << 40}),
	})
	page.Name, page.ID, page.Body().ID = "page", ids.Next(), new(content.IDSource).Next()
	for i := range components {
		page.Body().Children = append(page.Body().Children, &content.Node{
			ID: ids.Next(), Name: fmt.Sprint("text", i), Type: content.UnstructuredType,
			Props: content.Properties{"text": content.String(randomText(dice, 40))},
		})
	}
	return page
}

// withProperty returns a copy of a page in which one component has a property set.
func withProperty(page *content.Node, component int, name, value string) *content.Node {
	root, body, changed := *page, *page.Body(), *page.Body().Children[component]
	changed.Props = maps.Clone(changed.Props)
	changed.Props[name] = content.String(value)
	body.Children = slices.Clone(body.Children)
	body.Children[component], root.Children = &changed, []*content.Node{&body}
	return &root
}

func TestEveryRevisionReadsBackAndASmallEditIsSmall(t *testing.T) {
	db, err := storage.Open(memory.New())
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	dice := rand.New(rand.NewPCG(1, 2))
	states := []*content.Node{samplePage(dice, 100)}
	for i := range 120 {
		value := fmt.Sprint(i)
		if i%40 == 20 {
			value = randomText(dice, 400)
		}
		states = append(states, withProperty(states[i], dice.IntN(100), fmt.Sprint("p", dice.IntN(3)), value))
	}
	for i, root := range states {
		err := db.Update(t.Context(), func(tx *storage.Tx) error {
			Append(tx, &Revision{Ref: Ref{7, uint64(i + 1)}, Path: "/page"}, Get(tx, Ref{7, uint64(i)}), root)
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	var sizes []int
	err = db.View(func(r storage.Reader) error {
		for v := range List(r, Ref{7, uint64(len(states))}) {
			want := states[v.Number-1]
			lately = nodeCache{}
			if got := v.Root(r); !bytes.Equal(encode(nil, got), encode(nil, want)) || got.Name != "page" || len(content.Diff(got, want)) > 0 {
				t.Errorf("revision %d differs: %v", v.Number, content.Diff(got, want))
			}
			if v.Name() != NameOf(want) || v.Verify(r) != nil || v.Body.Length > longestChain {
				t.Errorf("revision %d has the name %s, a chain of %d and the flaw %v", v.Number, v.Name(), v.Body.Length, v.Verify(r))
			}
			sizes = append(sizes, len(v.Body.Data))
		}
		if later := Since(r, Ref{7, 50}, Ref{7, 20}); len(later) != 30 || later[0].Number != 50 || len(Since(r, Ref{7, 5}, Ref{8, 4})) != 5 {
			t.Errorf("%d revisions lead from the 20th to the 50th", len(later))
		}
		return nil
	})
	slices.Sort(sizes)
	if err != nil || len(sizes) != len(states) || sizes[len(sizes)*8/10] > 300 {
		t.Errorf("the revisions take %v bytes: %v", sizes, err)
	}
}

func TestNamesAreThoseOfFormat1(t *testing.T) {
	page := content.NewPage(content.Properties{content.TitleProp: content.String("News"), content.ModifiedByProp: content.String("x")})
	if got, want := NameOf(page), "0c1603f41dfeb8a8ed42c4fb751d7c81"; got != want {
		t.Errorf("the page is named %s, not %s", got, want)
	}
}

func TestPatchUndoesDiff(t *testing.T) {
	dice := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		old := []byte(randomText(dice, dice.IntN(60)))
		changed := slices.Clone(old)
		for range dice.IntN(5) {
			at := dice.IntN(len(changed) + 1)
			piece := old[dice.IntN(len(old)+1):]
			if dice.IntN(2) == 0 {
				piece = []byte(randomText(dice, dice.IntN(3)))
			}
			changed = slices.Replace(changed, at, min(len(changed), at+dice.IntN(40)), piece...)
		}
		if got, err := patch(nil, old, diff(old, changed), len(changed)); err != nil || !bytes.Equal(got, changed) {
			t.Fatalf("%q to %q gives %q: %v", old, changed, got, err)
		}
	}
}

func TestDamagedBytesGiveAnErrorOrATree(t *testing.T) {
	dice := rand.New(rand.NewPCG(5, 6))
	encoded := encode(nil, samplePage(dice, 3))
	difference := diff(encoded, append(slices.Clone(encoded[40:]), "more"...))
	for length := range encoded {
		if _, err := decode(string(encoded[:length]), ""); err == nil {
			t.Fatalf("the first %d bytes decode", length)
		}
	}
	damage := func(sound []byte) []byte {
		damaged := slices.Clone(sound)
		damaged[dice.IntN(len(damaged))] = byte(dice.Uint32())
		return damaged
	}
	for range 3000 {
		if root, err := decode(string(damage(encoded)), ""); err == nil {
			NameOf(root) // which visits every node
		}
		if got, err := patch(nil, encoded, damage(difference), len(encoded)-36); err == nil && len(got) != len(encoded)-36 {
			t.Fatalf("a patch gave %d bytes", len(got))
		}
	}
}
