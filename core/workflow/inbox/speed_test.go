package inbox_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/site/content"
)

// BenchmarkFirstPage asks for 50 of 100,000 tasks, with their count. No two pages in a block share their texts.
func BenchmarkFirstPage(b *testing.B) {
	const pages, rounds = 1000, 100
	w, random := servicetest.New(b), rand.New(rand.NewPCG(1, 2))
	reviewer, model := w.User("reviewer"), w.Sync(`{id: review, steps: [{participant: reviewer, title: Review}]}`)
	var paths []string
	for i := range pages {
		properties := data.Map{"priority": data.Text(urgency[i%len(urgency)]), "cq:template": data.Text("/conf/site/settings/wcm/templates/article")}
		for _, name := range []string{"jcr:title", "jcr:description", "summary", "keywords", "reference"} {
			properties[name] = data.Text(fmt.Sprintf("%x %x %x", random.Uint64(), random.Uint64(), random.Uint64()))
		}
		request := api.AddRequest{Path: fmt.Sprint("/content/site/en/magazine/page-", i), Type: content.PageType, Properties: properties}
		paths = append(paths, servicetest.Call(w, w.Admin, api.AddNode, request).Path)
	}
	for range rounds {
		run := servicetest.Call(w, w.Admin, api.StartRun, api.StartRunRequest{RunPlan: api.RunPlan{Model: model, InFlight: pages}, Paths: paths})
		servicetest.Call(w, w.Admin, api.AwaitRun, api.RunRequest{ID: run.ID})
	}
	for _, request := range []api.InboxRequest{
		{Sort: "age", Reverse: true}, {Sort: "payload"}, {Sort: "priority"}, {Search: "nowhere"}, {Search: "magazine", Sort: "priority"},
	} {
		request.Paging = api.Paging{Limit: 50, Count: true}
		b.Run(fmt.Sprintf("search=%s,sort=%s", request.Search, request.Sort), func(b *testing.B) {
			for b.Loop() {
				servicetest.Call(w, reviewer, api.Inbox, request)
			}
		})
	}
}
