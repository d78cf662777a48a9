package repository_test

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/site/search"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/badger"
)

func openForSearch(t testing.TB) *storage.DB {
	store, err := badger.Open(t.TempDir(), slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	db, err := storage.Open(store)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func parseQuery(t testing.TB, statement string) *query.Query {
	q, err := query.Parse(query.Request{Statement: statement})
	if err != nil {
		t.Fatalf("%s: %v", statement, err)
	}
	return q
}

func selectAll(t testing.TB, db *storage.DB, q *query.Query) (paths []string) {
	err := db.View(func(r storage.Reader) error {
		for path, err := range repository.Select(t.Context(), r, q, query.Options{}) {
			if err != nil {
				return err
			}
			paths = append(paths, path)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

// searchDice makes content and conditions from a few names and values that sit at the index's edges.
type searchDice struct{ *rand.Rand }

func (d searchDice) pick(options ...string) string { return options[d.IntN(len(options))] }

func (d searchDice) name() string {
	return d.pick("a", "a", "a-b", "a0", "b", "é", content.ContentName)
}

func (d searchDice) path() (path string) {
	for range 1 + d.IntN(4) {
		path += "/" + d.name()
	}
	return path
}

func (d searchDice) text() string {
	const long = "a value that is longer than a term "
	return d.pick("", "red", "Red fox", "reddish", "red\x00fox", "true", "0", "-0", "-1.5", "7", "10", "1e300",
		long, long+"red", long+"fox", long[:24], "2027-01-01", "2027-01-01T01:00:00.000+01:00", "1960-05-05")
}

func (d searchDice) nodeType() string {
	return d.pick(content.PageType, content.PageContentType, content.UnstructuredType, content.FolderType, "sling:OrderedFolder", "mix:title")
}

func (d searchDice) properties() content.Properties {
	props := content.Properties{}
	for range d.IntN(4) {
		items := []string{d.text(), d.text()}[:max(d.IntN(3), d.IntN(2))]
		value, err := content.ParseList(content.Type(d.IntN(int(content.TypeName))), items)
		if err != nil {
			value = content.Strings(items...)
		}
		props[d.pick("x", "y", "cq:template")] = value
	}
	if d.IntN(8) == 0 {
		props["jcr:mixinTypes"] = content.Strings("mix:title")
	}
	return props
}

func (d searchDice) edit() content.Edit {
	switch d.IntN(12) {
	case 0:
		return content.Edit{Op: content.OpRemove, Path: d.path() + "/" + d.name()}
	case 1:
		return content.Edit{Op: content.OpMove, Path: d.path(), To: d.path()}
	case 2, 3, 4, 5:
		return content.Edit{Op: content.OpSet, Path: d.path(), Props: d.properties()}
	default:
		return content.Edit{Op: content.OpAdd, Path: d.path(), Node: &content.Node{Type: d.nodeType(), Props: d.properties()}}
	}
}

func (d searchDice) condition(selector string, depth int) string {
	via := d.pick("", "", "", "jcr:content/", "a/", "*/", "*/jcr:content/", "../")
	property := fmt.Sprintf("%s.[%s%s]", selector, via, d.pick("x", "x", "y", "cq:template", "jcr:primaryType", "*"))
	operator := d.pick("=", "=", "<>", "<", "<=", ">", ">=")
	switch d.IntN(9 + 3*depth) {
	case 0, 1:
		return fmt.Sprintf("%s %s '%s'", property, operator, d.text())
	case 2:
		return fmt.Sprintf("%s %s %s", d.pick(property, property, "length("+property+")"), operator, d.pick("0", "7", "-2", "cast('2027-01-01' as date)"))
	case 3:
		return property + d.pick(" is null", " is not null", " like 'red%'", " like '%fox'", " like '1%'", " like '2027%'", " like 'a value that is longer than a term r%'")
	case 4:
		return fmt.Sprintf("contains(%s, '%s')", property, d.pick("red", "red*", "*ox", "fox -red", "-red", `"red fox"`, "term OR true"))
	case 5:
		return fmt.Sprintf("name(%s) %s '%s'", selector, d.pick(operator, "like"), d.pick(d.name(), "a%", "j%"))
	case 6:
		return fmt.Sprintf("%s.[jcr:path] %s '%s%s'", selector, d.pick("=", "like"), d.path(), d.pick("", "%", "/%"))
	case 7, 8:
		relation := d.pick("issamenode", "ischildnode", "isdescendantnode", "not isdescendantnode")
		return fmt.Sprintf("%s(%s, '%s')", relation, selector, d.pick("/", "/a", d.path(), d.path()))
	default:
		return fmt.Sprintf("%s(%s %s %s)", d.pick("", "", "", "not "), d.condition(selector, depth-1), d.pick("and", "or"), d.condition(selector, depth-1))
	}
}

// statements returns a query, and the same under double negations, which no index answers.
func (d searchDice) statements() (indexed, scanned string) {
	nodeType := d.pick(d.nodeType(), "nt:base", "nt:base", "nt:hierarchyNode")
	form := "select s.* from [" + nodeType + "] as s where «" + d.condition("s", 2) + "»"
	if d.IntN(10) == 0 {
		on := d.pick("ischildnode(s, o)", "ischildnode(o, s)", "isdescendantnode(s, o)", "isdescendantnode(o, s)", "issamenode(s, o)", "s.x = o.y")
		form = fmt.Sprintf("select s.* from [cq:Page] as s %s join [nt:base] as o on «%s» where «%s and %s»",
			d.pick("inner", "inner", "left"), on, d.condition("s", 0), d.condition("o", 0))
	}
	return strings.NewReplacer("«", "", "»", "").Replace(form), strings.NewReplacer("«", "not not (", "»", ")").Replace(form)
}

func TestIndexedQueriesEqualAScan(t *testing.T) {
	db, dice, selecting := openForSearch(t), searchDice{rand.New(rand.NewPCG(3, 4))}, 0
	const rounds, queries = 10, 100
	for round := range rounds {
		err := db.Update(t.Context(), func(tx *storage.Tx) error {
			for range 40 { // many random edits are impossible, and are left out
				_ = tx.Try(func() error { return repository.Writer{Tx: tx}.Apply(dice.edit()) })
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		// The queries meet documents that are unindexed, in several segments, merged and rebuilt.
		if round%4 != 1 {
			must(t, search.CatchUp(t.Context(), db, 1))
			must(t, search.Merge(t.Context(), db))
		}
		if round%4 == 1 && round > 1 {
			must(t, repository.Reindex(t.Context(), db))
		}
		must(t, search.Sweep(t.Context(), db))
		wantSound(t, db)
		checkTypesAgainstTheTree(t, db)
		for range queries {
			indexed, scanned := dice.statements()
			got, want := selectAll(t, db, parseQuery(t, indexed)), selectAll(t, db, parseQuery(t, scanned))
			slices.Sort(got)
			if slices.Sort(want); !slices.Equal(got, want) {
				t.Fatalf("%q\nselects %q\na scan  %q", indexed, got, want)
			}
			selecting += min(len(got), 1)
		}
	}
	if selecting < rounds*queries/3 {
		t.Errorf("only %d queries selected anything", selecting)
	}
}

// checkTypesAgainstTheTree covers what both forms of a statement share: the scan, and the lookup of a type.
func checkTypesAgainstTheTree(t *testing.T, db *storage.DB) {
	want := map[string][]string{}
	err := db.View(func(r storage.Reader) error {
		for path, n := range repository.Tree(r, "/").Walk("/") {
			want["nt:base"], want[n.Type] = append(want["nt:base"], path), append(want[n.Type], path)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, nodeType := range []string{"nt:base", "rep:root", content.PageType} {
		got := selectAll(t, db, parseQuery(t, "type="+nodeType))
		slices.Sort(got)
		if slices.Sort(want[nodeType]); !slices.Equal(got, want[nodeType]) {
			t.Fatalf("type=%s selects %q, want %q", nodeType, got, want[nodeType])
		}
	}
}

func TestCheckFindsAGapInTheIndexAndReindexMendsIt(t *testing.T) {
	db := openInMemory(t)
	apply(t, db, addPage("/a", "needle"))
	must(t, search.CatchUp(t.Context(), db, 1))
	must(t, db.Update(t.Context(), func(tx *storage.Tx) error {
		for _, table := range storage.Portable(storage.Format) {
			if table.Name() == "search block" {
				table.Clear(tx)
			}
		}
		return nil
	}))
	var flaws []repository.Flaw
	must(t, db.View(func(r storage.Reader) error {
		return repository.Verify(t.Context(), r, func(flaw repository.Flaw) { flaws = append(flaws, flaw) })
	}))
	if len(flaws) != 1 || !flaws[0].InIndex {
		t.Fatalf("the check finds %v", flaws)
	}
	must(t, repository.Reindex(t.Context(), db))
	wantSound(t, db)
	if got := selectAll(t, db, parseQuery(t, "type=cq:Page&fulltext=needle")); !slices.Equal(got, []string{"/a"}) {
		t.Errorf("the query finds %q", got)
	}
}

// BenchmarkSelect runs queries that select 20 pages, and two that read all, on sites of two sizes.
func BenchmarkSelect(b *testing.B) {
	for _, pages := range []int{10_000, 200_000} {
		b.Run(fmt.Sprint(pages), func(b *testing.B) {
			db := openForSearch(b)
			addSearchPages(b, db, pages)
			must(b, search.CatchUp(b.Context(), db, 1))
			must(b, search.Merge(b.Context(), db))
			for _, c := range [][2]string{
				{"property", "type=cq:Page&path=/content&property=jcr:content/owner&property.value=legal"},
				{"fulltext", "type=cq:Page&path=/content&fulltext=quarterly legal"},
				{"range", "type=cq:Page&daterange.property=jcr:content/cq:lastModified&daterange.upperBound=1970-01-01T00:00:20Z"},
				{"all", "type=cq:Page&path=/content"},
				{"scan", "path=/content&nodename=*x"},
			} {
				q := parseQuery(b, c[1])
				b.Run(c[0], func(b *testing.B) {
					for b.Loop() {
						b.ReportMetric(float64(len(selectAll(b, db, q))), "hits")
					}
				})
			}
		})
	}
}

func addSearchPages(b *testing.B, db *storage.DB, pages int) {
	const perSection = 1000
	for section := range pages / perSection {
		folder := &content.Node{Type: content.FolderType}
		for i := section * perSection; i < (section+1)*perSection; i++ {
			props := content.Properties{
				content.TitleProp:    content.String(fmt.Sprint("Quarterly report ", i)),
				content.ModifiedProp: content.Date(time.Unix(int64(i*7919%pages), 0)),
				"owner":              content.String("marketing"),
			}
			if i%(pages/20) == 0 {
				props["owner"] = content.String("legal")
			}
			body := &content.Node{Name: content.ContentName, Type: content.PageContentType, Props: props}
			folder.Children = append(folder.Children, &content.Node{Name: fmt.Sprint("page", i), Type: content.PageType, Children: []*content.Node{body}})
		}
		edit := content.Edit{Op: content.OpAdd, Path: fmt.Sprint("/content/section", section), Node: folder}
		if err := db.Update(b.Context(), func(tx *storage.Tx) error { return repository.Writer{Tx: tx}.Apply(edit) }); err != nil {
			b.Fatal(err)
		}
	}
}
