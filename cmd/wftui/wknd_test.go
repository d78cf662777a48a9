package main_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/fixtures/need"
)

// wknd is Adobe's sample site as a FileVault folder. It is not part of this repository.
func wknd(t *testing.T) string { return need.Samples(t, "wknd")[0] }

func TestWKNDImportsWhole(t *testing.T) {
	t.Parallel()
	folder := wknd(t)
	for name, source := range map[string]string{"folder": folder, "zip": zipped(t, folder)} {
		t.Run(name, func(t *testing.T) {
			w := newWorkspace(t)
			if result := ask[api.ImportResult](w, "import", source); result.Pages != 103 || result.Assets != 26 {
				t.Errorf("imported %+v", result)
			}
			stored := w.run("content", "export", "/content")
			for nodeType, want := range map[string]int{"cq:Page": 103, "dam:Asset": 26, "cq:Tag": 38} {
				if got := len(regexp.MustCompile(`"jcr:primaryType":\s*"`+nodeType+`"`).FindAll(stored, -1)); got != want {
					t.Errorf("stored %d nodes of type %s, want %d", got, nodeType, want)
				}
			}
			checkOriginals(w, os.DirFS(filepath.Join(folder, "jcr_root")))
		})
	}
}

// checkOriginals compares each asset's bytes with the package's.
func checkOriginals(w *workspace, root fs.FS) {
	compared := 0
	err := fs.WalkDir(root, ".", func(name string, _ fs.DirEntry, err error) error {
		asset, isOriginal := strings.CutSuffix(name, "/_jcr_content/renditions/original")
		if err != nil || !isOriginal {
			return err
		}
		want, err := fs.ReadFile(root, name)
		if compared++; !bytes.Equal(w.run("content", "cat", "/"+asset), want) {
			w.t.Errorf("the bytes of %s differ", asset)
		}
		return err
	})
	if err != nil || compared == 0 {
		w.t.Errorf("compared %d originals: %v", compared, err)
	}
}

func TestWKNDPageIsReviewedInTheConsoleAndPublished(t *testing.T) {
	t.Parallel()
	r := &review{workspace: newWorkspace(t), page: "/content/wknd/us/en/magazine"}
	r.run("import", wknd(t))
	r.run("plugin", "install", examplePlugin(t))
	r.prepare()
	lawyer, author := r.console("--as", "lawyer"), r.console("--as", "author")
	lawyer.Await("Nothing waits for you")
	r.start()

	lawyer.Await("Featured Article")
	lawyer.Press("x")
	lawyer.Await("Comment")
	lawyer.Press("Check the facts\r")
	lawyer.Await("Nothing waits for you")

	author.Await("Check the facts")
	r.revise()
	author.Await(revisedTitle) // whole only in the details, whose revision a decision names; the list shows the edit sooner
	author.Press("d")
	author.Await("Comment")
	author.Press("Checked twice\r")

	lawyer.Await("Since your review")
	lawyer.Press("KKKKKKKK") // the pane opens at the edit, and the author's answer is above it
	lawyer.Await("Checked twice")
	lawyer.Press("a")
	lawyer.Await("Comment")
	lawyer.Press("\r")
	r.checkOutcome()
	if err := errors.Join(lawyer.quit(), author.quit()); err != nil {
		t.Error(err)
	}
}

func zipped(t *testing.T, folder string) string {
	var archive bytes.Buffer
	writer, name := zip.NewWriter(&archive), filepath.Join(t.TempDir(), "package.zip")
	if err := errors.Join(writer.AddFS(os.DirFS(folder)), writer.Close(), os.WriteFile(name, archive.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	return name
}
