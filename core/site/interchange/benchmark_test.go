package interchange_test

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/site/interchange"
	"github.com/wftui/wftui/fixtures/need"
)

// BenchmarkRealPages reads and writes 1,000 copies of a real site's pages, without a store.
func BenchmarkRealPages(b *testing.B) {
	site, samples := files{}, need.Samples(b, "wknd/jcr_root/content/wknd/*/*/*/*/.content.xml")
	for i := range 1000 {
		xml, err := os.ReadFile(samples[i%len(samples)])
		check(b, err)
		site[fmt.Sprintf("jcr_root/s/f%d/p%d/.content.xml", i/100, i)] = string(xml)
	}
	zipped := site.zip(b)
	root := read(b, zipped, "site.zip", "").Root
	var json strings.Builder
	check(b, interchange.WriteJSON(&json, root))
	importing := func(upload, to string) func() error {
		return func() error {
			opened, err := interchange.Open(strings.NewReader(upload), int64(len(upload)), interchange.Options{To: to})
			if err == nil {
				_, err = opened.Import(b.Context(), workspace{}, discard{}, interchange.Settings{MayWrite: func(string) error { return nil }})
			}
			return err
		}
	}
	for name, run := range map[string]func() error{
		"import package": importing(zipped, ""),
		"import JSON":    importing(json.String(), "/content"),
		"export package": func() error { return interchange.WritePackage(io.Discard, "/", root, nil) },
		"export JSON": func() error {
			return interchange.ExportJSON(b.Context(), io.Discard, interchange.InMemory("/", root), "/")
		},
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(len(zipped)))
			for b.Loop() {
				check(b, run())
			}
		})
	}
}

type discard struct{ workspace }

func (discard) Put(interchange.Write) error { return nil }
