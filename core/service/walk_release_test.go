package service_test

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
)

// Releases, the calendar and references. A release that is hidden is absent; see TestAReleaseShowsOnlyToThoseWhoMayReadIt.
func init() {
	absent := outcomes{outsider: fault.NotFound, reviewer: fault.NotFound, admin: fault.NotFound}
	named := api.ReleaseRequest{Name: "classified"}
	probe(api.ListReleases, forAll, api.ListReleasesRequest{Paging: counted})
	probe(api.CreateRelease, outcomes{outsider: fault.Denied, admin: fault.Conflict}, api.ReleaseMembers{Name: "own", Paths: []string{ownPage}})
	probe(api.CreateRelease, hiddenDenied, api.ReleaseMembers{Name: "other", Paths: []string{hiddenPage}})
	probe(api.AddToRelease, outcomes{outsider: fault.Denied, reviewer: fault.NotFound, admin: fault.NotFound}, api.ReleaseMembers{Name: named.Name, Paths: []string{ownPage}})
	probe(api.RemoveFromRelease, absent, api.ReleaseMembers{Name: named.Name, Paths: []string{hiddenPage}})
	probe(api.ShowRelease, absent, named)
	probe(api.ShowReleaseEntry, absent, api.ReleaseEntryRequest{Name: named.Name, Path: hiddenPage})
	probe(api.SubmitRelease, absent, api.SubmitReleaseRequest{Name: named.Name})
	probe(api.MarkViewed, absent, api.ViewedRequest{Name: named.Name, Paths: []string{hiddenPage}})
	probe(api.RescheduleRelease, absent, api.RescheduleRequest{Name: named.Name, At: "1d"})
	probe(api.CancelRelease, absent, named)
	probe(api.RollBackRelease, absent, api.RollBackReleaseRequest{Name: named.Name})
	probe(api.PreviewRelease, absent, named)
	probe(api.ExportRelease, absent, named)
	probe(api.ListCalendar, forAll, api.None{})
	probe(api.MoveCalendarEntry, absent, api.CalendarRequest{ID: "offTime:" + hiddenPage, At: "1d"})
	probe(api.CancelCalendarEntry, absent, api.CalendarRequest{ID: "schedule:" + hiddenInstance})
	probe(api.ListReferences, forReviewer, api.NodeRequest{Path: ownPage})
	probe(api.ListReferences, hiddenAbsent, api.NodeRequest{Path: hiddenPage})
	probe(api.Relink, hiddenDenied, api.RelinkRequest{From: ownFolder + "/old", To: hiddenPage})
}
