package demo

import (
	"context"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
)

// yearlyReviews has a scheduled launcher open tasks that are overdue by now.
func yearlyReviews(s *script) {
	s.at(13*day, admin, eachFixture("schedules/*.yaml", func(name, text string) action {
		return call(api.SaveLauncher, api.LauncherSource{Name: name, Source: text})
	}))
}

// archivedNotices runs a model over a list whose columns give each payload its variables.
func archivedNotices(s *script) {
	const list = `Path,Outcome,Year
/content/notices/east-pier,until it reopened in May,2025
/content/notices/car-deck,until the new ramp came,2026
`
	for name, title := range map[string]string{"east-pier": "The east pier is closed", "car-deck": "No lorries on the car deck"} {
		s.at(21*day, admin, call(api.AddNode, api.AddRequest{
			Path: "/content/notices/" + name, Type: "cq:Page", Properties: data.Map{"jcr:title": data.Text(title + " until further notice")},
		}))
	}
	s.at(20*day, admin, func(ctx context.Context, client api.Client) error {
		plan := api.RunPlan{Title: "Archive old notices", Model: "archive-notice", List: "notices.csv", Runner: "serial"}
		_, err := api.StartRun.Upload(ctx, client, api.StartRunRequest{RunPlan: plan}, strings.NewReader(list))
		return err
	})
}
