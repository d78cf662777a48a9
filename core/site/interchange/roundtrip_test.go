package interchange_test

import (
	"context"
	"flag"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // a default: the command line is parsed later
	os.Exit(m.Run())
}

func throughPackage(t tester, path string, root *content.Node, blobs *memoryBlobs) *content.Node {
	var written strings.Builder
	check(t, interchange.WritePackage(&written, path, root, blobs))
	p := read(t, written.String(), "export.zip", "")
	if len(p.Warnings) > 0 {
		t.Fatalf("warnings: %q", p.Warnings)
	}
	return p.Root.Find(path[1:])
}

func throughJSON(t tester, root *content.Node) *content.Node {
	var written strings.Builder
	var streamed strings.Builder
	check(t, interchange.WriteJSON(&written, root))
	check(t, interchange.ExportJSON(context.Background(), &streamed, interchange.InMemory("/site", root), "/site"))
	if streamed.String() != written.String() {
		t.Fatalf("streaming gave\n%s\nand not\n%s", &streamed, &written)
	}
	return read(t, written.String(), "export.json", "/"+root.Name).Root
}

// joined draws text from pieces that mean something to one of the formats, and from any others.
func joined(pieces ...string) *rapid.Generator[string] {
	piece := rapid.OneOf(rapid.SampledFrom(pieces), rapid.SampledFrom(pieces), rapid.StringN(1, 3, -1))
	return rapid.Map(rapid.SliceOfN(piece, 0, 3), func(parts []string) string { return strings.Join(parts, "") })
}

var (
	names = rapid.OneOf(rapid.Just(content.ContentName), joined(
		"a", "A", "1", "_", "__", ":", "cq:", "xml:", "xmlns", "%", "%3a", "_x0031_", "_x", ".", "._", ".xml", ".dir", ".binary",
		".content.xml", ".git", "Thumbs.db", "_MACOSX", "jcr_root", "META-INF", " ", `\`, "[2]", "é", "😀", "&", `"`,
	).Filter(func(name string) bool { return content.CheckName(name) == nil && name != content.PrimaryTypeProp }))
	texts = joined("", "[", "]", "{", "{Long}", ",", `\`, `\0`, `\u0041`, "\r\n", "\t", "\x00", "\uffff", "\ufffd", "<", "&amp;", `"`, " ", "😀")
	dates = rapid.Custom(func(t *rapid.T) string {
		zone := time.FixedZone("", 900*rapid.IntRange(-48, 56).Draw(t, "zone"))
		return content.Date(time.UnixMilli(rapid.Int64Range(0, 1<<42).Draw(t, "instant")).In(zone)).Text()
	})
	items = map[content.Type]*rapid.Generator[string]{
		content.TypeLong:    rapid.Map(rapid.Int64(), func(n int64) string { return strconv.FormatInt(n, 10) }),
		content.TypeDouble:  rapid.Map(rapid.Float64(), func(f float64) string { return content.Double(f).Text() }),
		content.TypeDecimal: rapid.StringMatching(`-?\d{1,30}\.\d{1,5}`),
		content.TypeBoolean: rapid.Map(rapid.Bool(), strconv.FormatBool),
		content.TypeDate:    dates,
	}
	binaries = rapid.OneOf(rapid.SliceOf(rapid.Byte()), rapid.Just([]byte(docView(`a="b"`, ""))))
)

// treeMaker draws trees whose properties have the given types.
type treeMaker struct {
	types    []content.Type
	minItems int
	blobs    *memoryBlobs
}

func (m treeMaker) value(t *rapid.T) content.Value {
	kind := rapid.SampledFrom(m.types).Draw(t, "type")
	if kind == content.TypeBinary {
		return content.Blob(m.blobs.put(binaries.Draw(t, "bytes")))
	}
	item, ok := items[kind]
	if !ok {
		item = texts
	}
	v, err := content.Parse(kind, item.Draw(t, "item"))
	if rapid.Bool().Draw(t, "list") {
		v, err = content.ParseList(kind, rapid.SliceOfN(item, m.minItems, 3).Draw(t, "items"))
	}
	check(t, err)
	return v
}

func (m treeMaker) node(t *rapid.T, name string, depth int) *content.Node {
	types := []string{content.PageType, content.UnstructuredType, content.FileType, content.ResourceType, "my:Type"}
	node := &content.Node{Name: name, Type: rapid.SampledFrom(types).Draw(t, "node type")}
	if slices.Contains(m.types, content.TypeBinary) && rapid.IntRange(0, 3).Draw(t, "file") == 0 {
		node = content.NewFile(name, m.blobs.put(binaries.Draw(t, "bytes")), "text/x-sample")
	}
	node.Props = content.Properties{}
	for _, property := range rapid.SliceOfN(names, 0, 3).Draw(t, "properties") {
		if v := m.value(t); m.blobs != nil || !strings.HasPrefix(property, ":") {
			node.Props[property] = v
		}
	}
	for _, child := range rapid.SliceOfN(names, 0, depth).Draw(t, "children") {
		if node.Child(child) == nil {
			node.Children = append(node.Children, m.node(t, child, depth-1))
		}
	}
	return node
}

func TestAnyTreeSurvivesAPackage(t *testing.T) {
	var all []content.Type
	for kind := range content.TypeBinary + 1 {
		all = append(all, kind)
	}
	rapid.Check(t, func(t *rapid.T) {
		maker := treeMaker{types: all, blobs: newBlobs()}
		above := rapid.SliceOfN(names, 0, 2).Draw(t, "path")
		path := "/" + strings.Join(above, "/")
		root := maker.node(t, strings.TrimPrefix(content.Name(path), "/"), 4)
		wantSameTree(t, root, throughPackage(t, path, root, maker.blobs))
	})
}

func TestTypesThatJSONCanStateSurviveIt(t *testing.T) {
	maker := treeMaker{minItems: 1, types: []content.Type{
		content.TypeString, content.TypeLong, content.TypeDouble, content.TypeBoolean, content.TypeDate,
		content.TypeName, content.TypePath, content.TypeReference, content.TypeURI,
	}}
	rapid.Check(t, func(t *rapid.T) {
		root := maker.node(t, "site", 4)
		wantSameTree(t, root, throughJSON(t, root))
	})
}
