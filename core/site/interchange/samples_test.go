package interchange_test

import (
	"archive/zip"
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange"
	"github.com/wftui/wftui/fixtures/need"
)

func readFolder(t *testing.T, folder string, blobs *memoryBlobs) *interchange.Package {
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	check(t, archive.AddFS(os.DirFS(folder)))
	check(t, archive.Close())
	p, err := interchange.Read(bytes.NewReader(buffer.Bytes()), int64(buffer.Len()), interchange.Options{Name: folder + "/", Blobs: blobs})
	check(t, err)
	return p
}

func TestWKNDImportsWholeAndExportsBack(t *testing.T) {
	blobs := newBlobs()
	p := readFolder(t, need.Samples(t, "wknd")[0], blobs)
	counts, originals := map[string]int{}, 0
	for _, node := range p.Root.Walk(p.Path) {
		counts[node.Type]++
		if _, mediaType, ok := node.File(); ok && node.Type == content.AssetType && mediaType == "image/jpeg" {
			originals++
		}
	}
	if counts[content.PageType] != 103 || counts[content.AssetType] != 26 || counts["cq:Tag"] != 38 || originals != 2 || len(p.Warnings) > 0 {
		t.Errorf("got %v, %d originals and the warnings %q", counts, originals, p.Warnings)
	}
	wantSameTree(t, p.Root, throughPackage(t, "/", p.Root, blobs))
}

func TestRealPackagesHoldTheirWorkflows(t *testing.T) {
	for _, folder := range need.Samples(t, "aem/*") {
		p, found := readFolder(t, folder, newBlobs()), false
		for path, node := range p.Root.Walk(p.Path) {
			found = found || strings.Contains(path, "/workflow/") && node.Type != ""
			if node.Type == content.FileType {
				t.Errorf("%s: %s was taken for data", folder, path)
			}
		}
		if !found || len(p.Warnings) > 0 {
			t.Errorf("%s: found workflows: %t; warnings: %q", folder, found, p.Warnings)
		}
	}
}

func TestRealSlingJSONExportsBack(t *testing.T) {
	for _, name := range need.Samples(t, "sling-json/*.json") {
		file, err := os.ReadFile(name)
		check(t, err)
		root := read(t, string(file), name, "/content/x").Root
		if len(root.Children) == 0 {
			t.Errorf("%s gave no children", name)
		}
		wantSameTree(t, root, throughJSON(t, root))
	}
}
