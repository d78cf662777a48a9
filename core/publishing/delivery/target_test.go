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
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/publishing/delivery"
	"github.com/wftui/wftui/core/publishing/public"
)

func file(name, text string) public.File {
	return public.File{Name: name, Open: func() (public.Body, error) {
		return public.Body{Reader: strings.NewReader(text), Closer: io.NopCloser(nil), Size: int64(len(text))}, nil
	}}
}

func asset(path string) delivery.Change {
	return delivery.Change{Path: path, IsDocument: true, Files: []public.File{file(path, "bytes"), file(path+".json", "{}")}}
}

func apply(t *testing.T, target delivery.Target, changes ...delivery.Change) {
	t.Helper()
	if err := errors.Join(target.Apply(t.Context(), changes)...); err != nil {
		t.Fatal(err)
	}
}

func wantEntries(t *testing.T, folder delivery.Folder, want string) {
	t.Helper()
	var names []string
	err := fs.WalkDir(os.DirFS(string(folder)), ".", func(name string, _ fs.DirEntry, err error) error {
		names = append(names, name)
		return err
	})
	if got := strings.Join(names[1:], " "); err != nil || got != want {
		t.Errorf("the folder holds %q, want %q: %v", got, want, err)
	}
}

func TestAnAssetTakesThePlaceOfAWithdrawnFolder(t *testing.T) {
	folder := delivery.Folder(t.TempDir())
	apply(t, folder, asset("/report/2026/draft"))
	apply(t, folder, asset("/report"), delivery.Change{Path: "/report/2026/draft", RemoveDocument: true})
	wantEntries(t, folder, "report report.json")
}

func TestASitesLastFileTakesItsDirectoryAlong(t *testing.T) {
	folder := delivery.Folder(t.TempDir())
	apply(t, folder, delivery.Change{Files: []public.File{file("/site/a.md", "A"), file("/site/trip/days/a.md", "A")}})
	apply(t, folder, delivery.Change{RemoveFiles: []string{"/site/trip/days/a.md"}})
	wantEntries(t, folder, "site site/a.md")
}

func TestAChangeThatFailsLeavesNothingAndSparesTheOthers(t *testing.T) {
	folder, broken := delivery.Folder(t.TempDir()), asset("/a")
	broken.Files[1].Open = func() (public.Body, error) { return public.Body{}, errors.New("unreadable") }
	if failures := folder.Apply(t.Context(), []delivery.Change{broken, asset("/b")}); failures[0] == nil || failures[1] != nil {
		t.Errorf("got %v, want only the first to fail", failures)
	}
	wantEntries(t, folder, "b b.json")
}

func TestAnHTTPTargetGetsEscapedNamesAndEveryLength(t *testing.T) {
	var got []string
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		got = append(got, fmt.Sprintf("%s %s [%s] %s", r.Method, r.RequestURI, r.Header.Get("Content-Length"), body))
	}))
	defer server.Close()
	apply(t, delivery.HTTP{URL: server.URL, Timeout: time.Minute},
		delivery.Change{Files: []public.File{file("/why?.md", "Body"), file("/.nojekyll", "")}, RemoveFiles: []string{"/old.md"}})
	if want := []string{"DELETE /old.md [] ", "PUT /why%3F.md [4] Body", "PUT /.nojekyll [0] "}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
