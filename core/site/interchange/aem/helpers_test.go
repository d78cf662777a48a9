package aem_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange"
	"github.com/wftui/wftui/core/site/interchange/aem"
)

// discardedBlobs stores nothing, as in a dry run.
type discardedBlobs struct{ interchange.Blobs }

func (discardedBlobs) Store(io.Reader) (content.Binary, error) { return content.Binary{}, nil }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// convert reads a package, given by the paths below its jcr_root.
func convert(t *testing.T, files map[string]string) (*aem.Workflows, error) {
	t.Helper()
	folder := fstest.MapFS{}
	for name, text := range files {
		folder["jcr_root/"+name] = &fstest.MapFile{Data: []byte(text)}
	}
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	must(t, archive.AddFS(folder))
	must(t, archive.Close())
	p, err := interchange.Read(bytes.NewReader(zipped.Bytes()), int64(zipped.Len()), interchange.Options{Name: "site.zip", Blobs: discardedBlobs{}})
	must(t, err)
	return aem.Convert(p, nil)
}

func root(attributes, inside string) string {
	return `<jcr:root xmlns:jcr="http://www.jcp.org/jcr/1.0" xmlns:sling="http://sling.apache.org/jcr/sling/1.0" xmlns:cq="http://www.day.com/jcr/cq/1.0" ` +
		attributes + ">" + inside + "</jcr:root>"
}

func editable(flow, beside string) string {
	return root(`jcr:primaryType="cq:Page"`, `<jcr:content jcr:title="Review"><flow jcr:primaryType="nt:unstructured">`+flow+`</flow>`+beside+`</jcr:content>`)
}

// stepXML is titled by its name.
func stepXML(name, metadata string) string {
	return fmt.Sprintf(`<%s jcr:title="%[1]s"><metaData %s/></%[1]s>`, name, metadata)
}

func splitXML(kind, attributes string, branches ...string) string {
	var inside strings.Builder
	for i, steps := range branches {
		fmt.Fprintf(&inside, `<_x003%d_ jcr:primaryType="nt:unstructured">%s</_x003%[1]d_>`, i+1, steps)
	}
	return fmt.Sprintf(`<%s sling:resourceType="cq/workflow/components/model/%[1]s" %s>%s</%[1]s>`, kind, attributes, &inside)
}

// graphJSON writes a JSON model from nodes such as "a:PROCESS", which are titled by their ids and call
// them, and transitions such as "a>b".
func graphJSON(t *testing.T, nodes, transitions string) string {
	graph := map[string][]map[string]any{"transitions": {}}
	for node := range strings.FieldsSeq(nodes) {
		id, kind, _ := strings.Cut(node, ":")
		graph["nodes"] = append(graph["nodes"], map[string]any{"id": id, "type": kind, "title": id, "metaData": map[string]string{kind: id}})
	}
	for transition := range strings.FieldsSeq(transitions) {
		from, to, _ := strings.Cut(transition, ">")
		graph["transitions"] = append(graph["transitions"], map[string]any{"from": from, "to": to})
	}
	encoded, err := json.Marshal(graph)
	must(t, err)
	return string(encoded)
}

// wantParts ignores how the text is indented and broken into lines.
func wantParts(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.Join(strings.Fields(got), " "), part) {
			t.Errorf("%q is not in:\n%s", part, got)
		}
	}
}
