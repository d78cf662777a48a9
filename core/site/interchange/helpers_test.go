package interchange_test

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange"
)

// tester is what testing.T and rapid.T share.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

func check(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

type memoryBlobs struct{ sync.Map }

func newBlobs() *memoryBlobs { return &memoryBlobs{} }

func (m *memoryBlobs) put(data []byte) content.Binary {
	hash := fmt.Sprintf("%x", sha256.Sum256(data))
	m.Map.Store(hash, data)
	return content.Binary{Hash: hash, Size: int64(len(data))}
}

func (m *memoryBlobs) get(b content.Binary) []byte {
	stored, _ := m.Load(b.Hash)
	data, _ := stored.([]byte)
	return data
}

func (m *memoryBlobs) Store(r io.Reader) (content.Binary, error) {
	data, err := io.ReadAll(r)
	return m.put(data), err
}

func (m *memoryBlobs) Open(b content.Binary) (io.ReadCloser, error) {
	return io.NopCloser(bytes.NewReader(m.get(b))), nil
}

type files map[string]string

func (f files) zip(t tester) string {
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: name})
		check(t, err)
		_, err = io.WriteString(w, f[name])
		check(t, err)
	}
	check(t, archive.Close())
	return buffer.String()
}

func tryRead(upload, name, to string) (*interchange.Package, error) {
	return interchange.Read(strings.NewReader(upload), int64(len(upload)), interchange.Options{Name: name, To: to, Blobs: newBlobs()})
}

func read(t tester, upload, name, to string) *interchange.Package {
	t.Helper()
	p, err := tryRead(upload, name, to)
	check(t, err)
	return p
}

func docView(attributes, children string) string {
	return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<jcr:root xmlns:jcr=\"http://www.jcp.org/jcr/1.0\" " + attributes + ">\n" + children + "</jcr:root>\n"
}

// wantSameTree compares listings, because cmp takes exponential time on nested slices.
func wantSameTree(t tester, want, got *content.Node) {
	t.Helper()
	if want, got := listing(want), listing(got); !slices.Equal(want, got) {
		t.Fatalf("trees differ (-want +got):\n%s", cmp.Diff(want, got))
	}
}

func listing(root *content.Node) (lines []string) {
	for path, node := range root.Walk("/" + root.Name) {
		lines = append(lines, fmt.Sprintf("%q %s", path, node.Type))
		for _, name := range slices.Sorted(maps.Keys(node.Props)) {
			v := node.Props[name]
			lines = append(lines, fmt.Sprintf("  %q %s list=%t size=%d %q", name, v.Type, v.List, v.Size, v.Items))
		}
	}
	return lines
}

// wantOutline compares a package with one line per node: its path, and its type unless it only holds a place.
func wantOutline(t *testing.T, p *interchange.Package, want ...string) {
	t.Helper()
	var got []string
	for path, node := range p.Root.Walk(p.Path) {
		got = append(got, strings.TrimSpace(path+" "+node.Type))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("outline differs (-want +got):\n%s", diff)
	}
}
