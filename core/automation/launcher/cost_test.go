package launcher_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/launcher"
	"github.com/wftui/wftui/core/service/servicetest"
)

// misses are launchers that an edit of the news page fails in each possible way.
var misses = []string{
	`event: modified, node_type: cq:PageContent, glob: "/content/other%d/.*"`,
	`event: modified, node_type: cq:PageContent, glob: "/content/.*/section%d/.*"`,
	`event: modified, node_type: nt:file, glob: "/content(/((?!/skip%d).)*/)renditions/original"`,
	`event: created, glob: "/content/site/.*", conditions: [n==%d]`,
	`event: modified, node_type: cq:PageContent, glob: "/content/site/.*", conditions: ["cq:template==/conf/t%d"]`,
}

// BenchmarkEditBesideLaunchers edits two workspaces in turn, so that both meet the same disk and load.
func BenchmarkEditBesideLaunchers(b *testing.B) {
	bare, busy := newSite(b), newSite(b)
	servicetest.Call(bare.Workspace, bare.Admin, api.SwitchLaunchers, api.SwitchLaunchersRequest{All: true})
	for i := range 100 {
		busy.save(fmt.Sprintf("{id: l%d, model: publish_example, "+misses[i%len(misses)]+"}", i, i))
	}
	var took [2][]time.Duration
	for n := 0; b.Loop(); n++ {
		for i, w := range []site{bare, busy} {
			start := time.Now()
			w.Edit(w.Admin, news, "text", strconv.Itoa(n))
			took[i] = append(took[i], time.Since(start))
		}
	}
	busy.expect("publish_example", 0)
	without, with := medianMicroseconds(took[0]), medianMicroseconds(took[1])
	b.ReportMetric(without, "µs/edit-without")
	b.ReportMetric(with, "µs/edit-with-100")
	b.ReportMetric(100*(with/without-1), "%slower")
}

func medianMicroseconds(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2]) / float64(time.Microsecond)
}

// BenchmarkImportThatLaunches shows that the cost of a page does not grow with the import.
func BenchmarkImportThatLaunches(b *testing.B) {
	for _, pages := range []int{2000, 20000} {
		b.Run(strconv.Itoa(pages), func(b *testing.B) {
			w := newSite(b)
			w.launch("review", launcher.Created, `{participant: admin}`)
			var file strings.Builder
			for i := range pages {
				fmt.Fprintf(&file, `"p%d": {"jcr:primaryType": "cq:Page", "jcr:content": {"jcr:primaryType": "cq:PageContent"}},`, i)
			}
			for n := 0; b.Loop(); n++ {
				request := api.ImportRequest{Name: "pages.json", To: fmt.Sprint("/content/site/import", n)}
				_, err := api.Import.Upload(b.Context(), w.Admin, request, strings.NewReader("{"+file.String()+`"jcr:primaryType": "sling:Folder"}`))
				w.Must(err)
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*pages), "µs/page")
		})
	}
}
