package delivery_test

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/wftui/wftui/core/publishing/delivery"
	"github.com/wftui/wftui/core/site/content"
)

func TestAnHTTPTargetGetsASitesFileUnderItsOwnName(t *testing.T) {
	var got []string
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		got = append(got, fmt.Sprintf("%s %s %s", r.Method, r.RequestURI, body))
	}))
	defer server.Close()
	page := content.NewPage(content.Properties{content.SiteFileProp: content.String("a.md"), content.MarkdownProp: content.String("Body")})
	file, _ := page.SiteFile("/site/why?")
	target := delivery.HTTP{URL: server.URL, Timeout: time.Minute}
	err := errors.Join(target.PutFile(t.Context(), file, page), target.RemoveFile(t.Context(), file))
	if want := []string{"PUT /site/why%3F.md Body", "DELETE /site/why%3F.md "}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q: %v", got, err)
	}
}

func TestASitesLastFileTakesItsDirectoryAlong(t *testing.T) {
	dir := t.TempDir()
	folder := delivery.NewFolder(dir, nil)
	page := content.NewPage(content.Properties{content.SiteFileProp: content.String("a.md"), content.MarkdownProp: content.String("Body")})
	err := errors.Join(folder.PutFile(t.Context(), "/site/a.md", page), folder.PutFile(t.Context(), "/site/trip/days/a.md", page),
		folder.RemoveFile(t.Context(), "/site/trip/days/a.md"))
	if left, _ := fs.Glob(os.DirFS(dir), "site/*"); err != nil || !slices.Equal(left, []string{"site/a.md"}) {
		t.Errorf("got %q: %v", left, err)
	}
}
