package demo

import (
	"context"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
)

// releases has one in each state. Each has pages of its own, below the site's offers.
func releases(s *script) {
	const offers = sitePath + "/offers"
	page := func(ago time.Duration, path, title string) {
		properties := data.Map{"jcr:title": data.Text(title), "jcr:description": data.Text(title + ", on every route.")}
		s.at(ago, editor, call(api.AddNode, api.AddRequest{Path: path, Type: "cq:Page", Properties: properties}))
	}
	draft := func(ago time.Duration, name, title string) {
		page(ago, offers+"/"+name, title)
		page(ago, offers+"/"+name+"/terms", title+": terms")
		s.at(ago, editor, call(api.CreateRelease, api.ReleaseMembers{Name: name, Paths: []string{offers + "/" + name}, Tree: true}))
	}
	submit := func(ago time.Duration, name, title, at, until string) *request {
		draft(ago+hour, name, title)
		r := &request{script: s}
		s.at(ago, editor, func(ctx context.Context, client api.Client) error {
			submitted, err := api.SubmitRelease.Call(ctx, client, api.SubmitReleaseRequest{Name: name, At: at, Until: until, Comment: title + ", with its terms."})
			r.id = submitted.Instance
			return err
		})
		return r
	}

	page(31*day, offers, "Offers")
	submit(30*day, "bikes-go-free", "Bikes go free", "", "60d").decide(29*day, reviewer, "Approve", "")
	submit(20*day, "weekend-return", "Weekend returns at half price", "2d", "5d").decide(19*day, reviewer, "Approve", "")
	submit(12*day, "kids-for-a-pound", "Children for a pound", "", "").decide(11*day, reviewer, "Approve", "")
	s.at(10*day, admin, call(api.RollBackRelease, api.RollBackReleaseRequest{Name: "kids-for-a-pound"}))
	draft(9*day, "storm-watching", "Storm-watching trips")
	s.at(8*day, editor, call(api.CancelRelease, api.ReleaseRequest{Name: "storm-watching"}))
	submit(3*day, "early-booking", "Book early, save a fifth", "7d", "21d").decide(2*day, reviewer, "Approve", "")
	submit(3*hour, "island-pass", "One pass for all islands", "10d", "")
	draft(2*hour, "autumn-breaks", "Autumn breaks")
}
