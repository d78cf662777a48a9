package service_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/search"
)

func TestThinningKeepsWhatIsLiveOrIsToGoLive(t *testing.T) {
	const day = 24 * time.Hour
	for name, arrange := range map[string]func(l launch, page string){
		"live": func(l launch, page string) { l.Start(l.Admin, "publish_example", page) },
		"pinned": func(l launch, page string) {
			l.Start(l.Admin, l.model(`[{wait: {until: 'now() + duration("1200h")', pin: true}}, {process: activate}]`), page)
		},
		"an onTime": func(l launch, page string) {
			l.Edit(l.Admin, page, "onTime", l.Clock.Now().Add(50*day).Format(time.RFC3339))
			l.Start(l.Admin, "publish_example", page)
		},
		"a release": func(l launch, _ string) {
			l.submit(api.SubmitReleaseRequest{Name: "spring", At: "50d", Model: l.model(`[{process: activate}]`)})
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLaunch(t, servicetest.Options{Configure: func(c *service.Config) { c.KeepHistory = day }})
			page := l.draft("spring", 1)[0]
			l.Edit(l.Admin, page, "jcr:title", "agreed")
			arrange(l, page)
			for i := range 6 {
				l.Edit(l.Admin, page, "jcr:title", fmt.Sprint("draft ", i))
				l.Clock.Advance(2 * day)
			}
			l.Must(search.CatchUp(t.Context(), l.DB, 1)) // thinning waits for the index
			l.Must(l.Reclaim(t.Context()))
			l.Advance(50 * day)
			wantEqual(t, l.liveTitle(page), "agreed")
		})
	}
}

func TestTheLogNamesOnlyThoseWhoWroteWhatIsNew(t *testing.T) {
	w := newNewsroom(t)
	latest := func() string {
		return fmt.Sprint(servicetest.Call(w.Workspace, w.Admin, api.ListPublications, api.PublicationsRequest{}).Items[0].Authors)
	}
	w.runToEnd("publish_example", page)
	w.Edit(w.author, page, content.TitleProp, "Second")
	w.runToEnd("publish_example", page)
	wantEqual(t, w.tryRollback(page, ""), "<nil>")
	wantEqual(t, latest(), "[admin]")

	w.Edit(w.author, page, content.TitleProp, "Draft")
	w.runToEnd("publish_example", page)
	wantEqual(t, latest(), "[]")
}

func TestAPageThatTakesAnothersAddressLeavesItsOwnAndKeepsItsAuthors(t *testing.T) {
	w := newNewsroom(t)
	other := w.Page(page+"-2", "Other")
	w.runToEnd("publish_example", page)
	w.runToEnd("publish_example", other)
	w.remove(page)
	servicetest.Call(w.Workspace, w.author, api.MoveNode, api.MoveRequest{Path: other, To: page})
	w.request(reviewThenPublish)
	entries := w.show(w.first).Manifest
	wantEqual(t, listed(entries), "publish "+page+" requested; withdraw "+other+" moved")
	wantEqual(t, fmt.Sprint(entries[0].Authors), "[author]")
}
