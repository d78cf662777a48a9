package demo

import (
	"context"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
)

const retitleModel = `id: retitle
title: Give every payload one title
inputs: [title]
steps:
  - process: set
    args: {"jcr:title": "${vars.title}"}
`

// mistakes leave a bulk run that was undone, a page that was rolled back and restored, and a deleted one.
func mistakes(s *script) {
	const offer, notice = sitePath + "/news/winter-offer", sitePath + "/news/dry-dock"
	page := func(path, title string) action {
		return call(api.AddNode, api.AddRequest{Path: path, Type: "cq:Page", Properties: data.Map{"jcr:title": data.Text(title)}})
	}
	describe := func(text string) action {
		return call(api.SetProperties, api.SetRequest{Path: offer + "/jcr:content", Properties: data.Map{"jcr:description": data.Text(text)}})
	}
	publish := call(api.Start, api.StartRequest{Model: "publish_example", Payload: offer})

	s.at(8*day, admin, page(offer, "Winter offer"))
	s.at(8*day-minute, admin, describe("Day returns cost 12 euros until March."))
	s.at(8*day-2*minute, admin, publish)
	s.at(7*day, admin, describe("Day returns cost 1 euro until March."))
	s.at(7*day-minute, admin, publish)
	s.at(7*day-20*minute, admin, call(api.Rollback, api.RollbackRequest{Path: offer}))
	s.at(7*day-22*minute, admin, call(api.RestoreContent, api.RestoreContentRequest{Path: offer, At: "1h"}))

	s.at(6*day, admin, page(notice, "In dry dock this week"))
	s.at(6*day-hour, admin, call(api.SyncModel, api.ModelSource{Source: retitleModel}))
	s.at(6*day-hour-minute, admin, func(ctx context.Context, client api.Client) error {
		run, err := api.StartRun.Call(ctx, client, api.StartRunRequest{Paths: []string{offer, notice}, RunPlan: api.RunPlan{
			Title: "Retitle the news", Model: "retitle", Runner: "parallel", Variables: data.Map{"title": data.Text("News")},
		}})
		if err == nil {
			_, err = api.UndoRun.Call(ctx, client, api.UndoRequest{ID: run.ID})
		}
		return err
	})
	s.at(2*day, admin, call(api.RemoveNode, api.RemoveRequest{Path: notice}))
}
