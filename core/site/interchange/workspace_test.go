package interchange_test

import (
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange"
)

// workspace is an interchange.Tree and Target in a map.
type workspace map[string]stored

type stored struct {
	root, imported *content.Node
	source         []byte
	author         string
}

func (w workspace) Record(path string) (interchange.Record, bool) {
	s, exists := w[path]
	if !exists {
		return interchange.Record{}, false
	}
	return interchange.Record{Type: s.root.Type, Source: s.source}, true
}

func (w workspace) Below(root string) iter.Seq2[string, interchange.Record] {
	return func(yield func(string, interchange.Record) bool) {
		for path := range w {
			if record, _ := w.Record(path); path != root && content.Within(path, root) && !yield(path, record) {
				return
			}
		}
	}
}

func (w workspace) Node(path string) *content.Node     { return w[path].root }
func (w workspace) Imported(path string) *content.Node { return w[path].imported }
func (w workspace) IsEdited(path string) bool          { return w[path].root != w[path].imported }
func (w workspace) Deleted() []interchange.Deleted     { return nil }
func (w workspace) Reorder(string, []string) error     { return nil }

func (w workspace) Put(write interchange.Write) error {
	for above := write.Path; above != "/"; {
		if above = content.Parent(above); w[above].root == nil {
			w[above] = stored{root: &content.Node{Type: content.FolderType}}
		}
	}
	s := w[write.Path]
	if write.Root != nil {
		s.root, s.author = write.Root, write.Author
	}
	if write.Source != nil {
		s.source, s.imported = write.Source, s.root
	}
	w[write.Path] = s
	return nil
}

func (w workspace) Remove(root string) error {
	maps.DeleteFunc(w, func(path string, _ stored) bool { return content.Within(path, root) })
	return nil
}

// edit replaces a page's jcr:content with that of some XML, as a person's edits would.
func (w workspace) edit(t *testing.T, path, xml string) {
	node, err := interchange.ReadNode("edit", xml)
	check(t, err)
	check(t, w.Put(interchange.Write{Path: path, Root: node}))
}

// describe writes a node in one line, without types.
func describe(n *content.Node) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(n.Props)) {
		parts = append(parts, fmt.Sprintf("%s=%.12s", name, strings.Join(n.Props[name].Items, ",")))
	}
	for _, child := range n.Children {
		parts = append(parts, child.Name+"("+describe(child)+")")
	}
	return strings.Join(parts, " ")
}

func (w workspace) want(t *testing.T, path, want string) {
	t.Helper()
	if w[path].root == nil {
		t.Errorf("there is no %s", path)
	} else if got := describe(w[path].root.Body()); got != want {
		t.Errorf("%s is %s, want %s", path, got, want)
	}
}

// listed gives each file its text as its sum, and omits the bytes of all but the wanted ones. nil wants all.
func (f files) listed(wanted []string) iter.Seq[interchange.File] {
	return func(yield func(interchange.File) bool) {
		for name, text := range f {
			file := interchange.File{Name: name, Size: int64(len(text)), Sum: "sum of " + text}
			if wanted == nil || slices.Contains(wanted, name) {
				file.Open = func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }
			}
			if !yield(file) {
				return
			}
		}
	}
}

func (w workspace) tryImport(t testing.TB, upload *interchange.Upload, settings interchange.Settings) (*interchange.Report, error) {
	settings.MayWrite = func(string) error { return nil }
	after := maps.Clone(w)
	report, err := upload.Import(t.Context(), w, after, settings)
	if err == nil && report.Missing == nil {
		clear(w)
		maps.Copy(w, after)
	}
	return report, err
}

func openFolder(t *testing.T, folder iter.Seq[interchange.File], to string) *interchange.Upload {
	t.Helper()
	upload, err := interchange.OpenFolder(folder, interchange.Options{Name: "in/", To: to, Blobs: newBlobs()})
	check(t, err)
	return upload
}

func (w workspace) importFolder(t *testing.T, f files, to string, settings interchange.Settings) *interchange.Report {
	t.Helper()
	report, err := w.tryImport(t, openFolder(t, f.listed(nil), to), settings)
	check(t, err)
	return report
}

func wantList(t *testing.T, what string, got []string, want string) {
	t.Helper()
	if strings.Join(got, " ") != want {
		t.Errorf("%s: %q, want %q", what, got, want)
	}
}
