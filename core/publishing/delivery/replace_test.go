package delivery_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/publishing/delivery"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage/blob"
)

func TestAssetTakesThePlaceOfAWithdrawnFolder(t *testing.T) {
	blobs, err := blob.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	bytes, err := blobs.Store(strings.NewReader("report"))
	dir, asset := t.TempDir(), content.NewAsset(nil, content.NewFile("original", bytes, "text/plain"))
	folder := delivery.NewFolder(dir, blobs)
	err = errors.Join(err,
		folder.Put(t.Context(), "/dam/report/2026/draft", asset),
		folder.Remove(t.Context(), "/dam/report/2026/draft"),
		folder.Put(t.Context(), "/dam/report", asset))
	if got, _ := os.ReadFile(filepath.Join(dir, "dam", "report")); err != nil || string(got) != "report" {
		t.Errorf("the file holds %q: %v", got, err)
	}
}
