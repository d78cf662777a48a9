package service_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/text"
)

func TestTheTrailOfAPageOrAPeriod(t *testing.T) {
	t.Parallel()
	w := servicetest.New(t)
	w.User("author")
	w.Sync(instantModel)
	page := w.Page("/content/news", "News")
	servicetest.Call(w, w.Admin, api.Start, api.StartRequest{Model: "instant", Payload: page, Comment: "=1+1,\n\"now\""})
	w.Advance(text.Day)
	w.Start(w.Admin, "instant", w.Page("/content/newsletter", "Letter"))
	servicetest.Call(w, w.Admin, api.AddGrant, api.Grant{Principal: "author", Right: "read", Path: page})
	export := func(request api.TrailRequest) *bytes.Buffer {
		var file bytes.Buffer
		w.Must(api.ExportTrail.Download(t.Context(), w.Admin, request, &file))
		return &file
	}

	rows, err := csv.NewReader(export(api.TrailRequest{Payload: page})).ReadAll()
	w.Must(err)
	column := func(name string, row int) string { return rows[row][slices.Index(rows[0], name)] }
	if column("event", 1) != "started" || column("comment", 1) != text.Cell("=1+1,\n\"now\"") || !strings.Contains(fmt.Sprint(rows), "grant") || strings.Contains(fmt.Sprint(rows), "newsletter") {
		t.Errorf("the page's trail is %q", rows)
	}
	var entries []api.TrailEntry
	w.Must(json.NewDecoder(export(api.TrailRequest{Period: api.Period{Since: "1h"}, Format: api.TrailJSON})).Decode(&entries))
	old := slices.ContainsFunc(entries, func(e api.TrailEntry) bool { return e.Time.Before(w.Clock.Now()) })
	if old || entries[0].Target != "/content/newsletter" || entries[len(entries)-1].Source != "admin" {
		t.Errorf("the last hour's trail is %+v", entries)
	}
}

func TestATrailKeepsTheWorkflowsOfAPageThatWasMoved(t *testing.T) {
	t.Parallel()
	w := servicetest.New(t)
	w.Sync(instantModel)
	run := func(page, comment string) {
		w.Advance(time.Minute)
		servicetest.Call(w, w.Admin, api.Start, api.StartRequest{Model: "instant", Payload: page, Comment: comment})
		w.Advance(time.Minute)
	}
	move := func(from, to string) { servicetest.Call(w, w.Admin, api.MoveNode, api.MoveRequest{Path: from, To: to}) }
	run(w.Page("/content/a/news", "News"), "first")
	run(w.Page("/content/a/other", "Other"), "sibling")
	move("/content/a", "/content/b")
	run("/content/b/news", "second")
	run(w.Page("/content/a/news", "Successor"), "successor")
	move("/content/b/news", "/content/c/news")
	for _, root := range []string{"/content/c/news", "/content/c"} {
		var file bytes.Buffer
		w.Must(api.ExportTrail.Download(t.Context(), w.Admin, api.TrailRequest{Payload: root}, &file))
		for comment, want := range map[string]int{"first": 1, "second": 1, "sibling": 0, "successor": 0} {
			if got := strings.Count(file.String(), comment); got != want {
				t.Errorf("the trail of %s has %q %d times", root, comment, got)
			}
		}
		if started := servicetest.Call(w, w.Admin, api.GetReport, api.ReportRequest{Payload: root}).Throughput.Started; started != 2 {
			t.Errorf("the report on %s counts %d instances", root, started)
		}
	}
}

func TestAMovedSectionKeepsItsChildrensPublicationsInItsLogAndOnceInATrail(t *testing.T) {
	t.Parallel()
	w := servicetest.New(t)
	auditor := w.User("auditor")
	w.Start(w.Admin, "publish_example", w.Page("/content/a/old/child", "Child"))
	w.Advance(time.Minute)
	servicetest.Call(w, w.Admin, api.MoveNode, api.MoveRequest{Path: "/content/a/old", To: "/content/b/new"})
	if rows := servicetest.Call(w, w.Admin, api.ListPublications, api.PublicationsRequest{Path: "/content/b/new"}).Items; len(rows) != 1 {
		t.Errorf("the section's log is %+v", rows)
	}
	if rows := servicetest.Call(w, w.Admin, api.ListPublications, api.PublicationsRequest{At: "now"}).Items; len(rows) != 1 {
		t.Errorf("live now are %+v", rows)
	}
	for _, root := range []string{"/content/a", "/content/b"} {
		servicetest.Call(w, w.Admin, api.AddGrant, api.Grant{Principal: "auditor", Right: "audit", Path: root})
	}
	var file bytes.Buffer
	w.Must(api.ExportTrail.Download(t.Context(), auditor, api.TrailRequest{}, &file))
	if trail := file.String(); strings.Count(trail, ",publishing,") != 1 || strings.Count(trail, ",started,") != 1 {
		t.Errorf("the trail is %s", trail)
	}
}
