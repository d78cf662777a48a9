package simulation

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/publishing/release"
)

// Releases work on pages of their own, which the rest of the oracle leaves alone. Their instances, timers and
// rows share the workspace with all else, through its purges, restarts and downtimes.
const launchRoot = "/content/launch"

var launchPages = []string{launchRoot + "/a", launchRoot + "/b", launchRoot + "/c", launchRoot + "/d"}

// A release of more than two entries is staged, as a big one is.
func init() { release.PieceSize = 2 }

func isLaunch(payload string) bool {
	return within(payload, launchRoot) || strings.HasPrefix(payload, api.ReleasePrefix)
}

// launchOracle is what the test knows of releases.
type launchOracle struct {
	written  map[string]string            // each page's text
	approved map[string]map[string]string // by release: the text that its reviewer was shown of each page, or "" for a withdrawal
	members  map[string]map[string]bool   // by release: whether each page is published
}

func (s *sim) editLaunchPage(page, text string) {
	if s.launches.written == nil {
		s.launches = launchOracle{map[string]string{}, map[string]map[string]string{}, map[string]map[string]bool{}}
		s.w.Grant("content-authors", access.Write, launchRoot)
		for _, path := range launchPages {
			s.w.Page(path, "first")
			s.launches.written[path] = "first"
		}
	}
	s.w.Edit(s.client("ann"), page, "jcr:title", text)
	s.launches.written[page] = text
}

// submitRelease edits some pages, and submits them, perhaps with a withdrawal.
func (s *sim) submitRelease(c *choices) error {
	name, letters, withdrawn := c.unique("r"), c.oneOf("a", "ab", "cd", "abc", "bcd", "abcd"), c.oneOf("-", "-", "a", "d")
	at, until := c.oneOf("now", "now", "1h", "3h"), c.oneOf(api.Never, api.Never, "4h")
	members, request := map[string]bool{}, api.ReleaseMembers{Name: name}
	for _, letter := range letters {
		page := launchRoot + "/" + string(letter)
		s.editLaunchPage(page, name)
		members[page], request.Paths = true, append(request.Paths, page)
	}
	s.launches.members[name] = members
	s.w.Must(send(s, "ann", api.CreateRelease, request))
	if page := launchRoot + "/" + withdrawn; withdrawn != "-" {
		members[page] = false
		s.w.Must(send(s, "ann", api.AddToRelease, api.ReleaseMembers{Name: name, Paths: []string{page}, Withdraw: true}))
	}
	return send(s, "ann", api.SubmitRelease, api.SubmitReleaseRequest{Name: name, At: at, Until: until})
}

func (s *sim) pickRelease(c *choices, states ...api.ReleaseState) api.Release {
	byName := map[string]api.Release{}
	for _, r := range ask(s, api.ListReleases, api.ListReleasesRequest{}).Items {
		if slices.Contains(states, r.State) {
			byName[r.Name] = r
		}
	}
	return byName[c.oneOf(sortedKeys(byName)...)]
}

func (s *sim) decideRelease(c *choices) error {
	r, route := s.pickRelease(c, api.ReleaseInReview), c.oneOf("Approve", "Approve", "Approve", "Reject")
	waiting := s.w.Show(r.Instance).Waiting
	if len(waiting) == 0 || waiting[0].Step != "review" {
		return send(s, "ann", api.SubmitRelease, api.SubmitReleaseRequest{Name: r.Name})
	}
	s.w.Must(send(s, "rob", api.ShowTask, api.TaskRequest{ID: waiting[0].Task}))
	if route == "Approve" {
		shown := map[string]string{}
		for page, published := range s.launches.members[r.Name] {
			shown[page] = ""
			if published {
				shown[page] = s.launches.written[page]
			}
		}
		s.launches.approved[r.Name] = shown
	}
	return send(s, "rob", api.CompleteTasks, api.CompleteRequest{Tasks: []api.Shown{{ID: waiting[0].Task}}, Route: route})
}

// steerRelease does something to a release that has been approved, or to one of its pages.
func (s *sim) steerRelease(c *choices) error {
	r := s.pickRelease(c, api.ReleaseScheduled, api.ReleaseLive)
	switch c.oneOf("reschedule", "take-back", "correct", "delete", "approach", "approach") {
	case "reschedule":
		return send(s, admin, api.RescheduleRelease, api.RescheduleRequest{Name: r.Name, At: c.oneOf("now", "2h")})
	case "take-back":
		if r.State == api.ReleaseScheduled {
			return send(s, admin, api.CancelRelease, api.ReleaseRequest{Name: r.Name})
		}
		return send(s, admin, api.RollBackRelease, api.RollBackReleaseRequest{Name: r.Name})
	case "correct":
		page := c.oneOf(launchPages...)
		s.editLaunchPage(page, c.unique("fix"))
		return send(s, admin, api.Start, api.StartRequest{Model: "publish_example", Payload: page})
	case "delete":
		return s.deleteFromRelease(r, c.oneOf(launchPages...))
	}
	due := r.At
	if r.State == api.ReleaseLive {
		due = r.Until
	}
	const ahead = 3 * time.Second // at which it has been staged, and is not shown
	if due == nil || s.w.Clock.Until(*due) <= ahead || s.checkpoint.holding() {
		panic(&impossible{})
	}
	s.advance(s.w.Clock.Until(*due) - ahead)
	return nil
}

// deleteFromRelease has a release's time come while a page that it would change is deleted.
func (s *sim) deleteFromRelease(r api.Release, page string) error {
	node, _ := api.GetNode.Call(s.ctx, s.w.Admin, api.NodeRequest{Path: page + "/jcr:content", Published: true})
	approved := s.launches.approved[r.Name][page]
	if r.State != api.ReleaseScheduled || approved == "" || approved == node.Properties["jcr:title"].String() {
		panic(&impossible{})
	}
	s.w.Must(send(s, "ann", api.RemoveNode, api.RemoveRequest{Path: page}))
	err := send(s, admin, api.RescheduleRelease, api.RescheduleRequest{Name: r.Name, At: "now"})
	if ask(s, api.ShowRelease, api.ReleaseRequest{Name: r.Name}).State == api.ReleaseLive {
		s.failf("%s has gone live with the deleted %s", r.Name, page)
	}
	s.w.Must(send(s, "ann", api.RestoreContent, api.RestoreContentRequest{Path: page}))
	return err
}

// noReleaseIsPartlyLive checks that a release has a row for each of its publications or for none, as its state
// says, and that a page whose latest row is the release's is live as it was approved.
func (s *sim) noReleaseIsPartlyLive() {
	if s.launches.written == nil {
		return
	}
	logged, latest := map[string]map[string]bool{}, map[string]api.Publication{}
	previous := map[string]api.Publication{}
	rows := ask(s, api.ListPublications, api.PublicationsRequest{Path: launchRoot}).Items
	for _, row := range slices.Backward(rows) {
		previous[row.Path], latest[row.Path] = latest[row.Path], row
		if row.Release != "" && row.Cause == "review" {
			if logged[row.Release] == nil {
				logged[row.Release] = map[string]bool{}
			}
			logged[row.Release][row.Path] = row.Action == api.Publish
		}
	}
	states := map[string]api.ReleaseState{}
	for _, r := range ask(s, api.ListReleases, api.ListReleasesRequest{Brief: true}).Items {
		states[r.Name] = r.State
		for page, published := range s.launches.members[r.Name] {
			if _, hasRow := logged[r.Name][page]; hasRow && r.WentLive == nil || r.WentLive != nil && logged[r.Name][page] != published {
				s.failf("%s is %s, and the log has %v of %v", r.Name, r.State, logged[r.Name], s.launches.members[r.Name])
			}
		}
		if next := cmp.Or(r.At, r.Until); r.State == api.ReleaseScheduled && (next == nil || next.Before(s.caughtUp)) && s.caughtUp.Equal(s.w.Clock.Now()) {
			s.failf("%s is overdue", r.Name)
		}
	}
	s.launchPagesAreAsLogged(latest, previous, states)
	s.noEndBringsBackAnEndedRelease(rows, latest, states)
}

// noEndBringsBackAnEndedRelease checks that what a release has put back was published by something that still stands.
func (s *sim) noEndBringsBackAnEndedRelease(rows []api.Publication, latest map[string]api.Publication, states map[string]api.ReleaseState) {
	for page, end := range latest {
		stands := func(row api.Publication) bool {
			isOver := row.Release != "" && states[row.Release] != api.ReleaseLive
			return row.Path == page && row.Action == api.Publish && row.Revision == end.Revision && !isOver
		}
		if end.Cause == "rollback" && end.Action == api.Publish && !slices.ContainsFunc(rows, stands) {
			s.failf("%s is live as only releases that are over have published it: %+v", page, end)
		}
	}
}

// launchPagesAreAsLogged holds the store and the folder to each page's latest row.
func (s *sim) launchPagesAreAsLogged(latest, previous map[string]api.Publication, states map[string]api.ReleaseState) {
	for _, page := range launchPages {
		node, err := api.GetNode.Call(s.ctx, s.w.Admin, api.NodeRequest{Path: page + "/jcr:content", Published: true})
		_, noFile := os.Stat(s.w.PublishDir + page + ".json")
		row, title := latest[page], node.Properties["jcr:title"].String()
		if isLive := row.Action == api.Publish; isLive != (err == nil) || isLive != (noFile == nil) {
			s.failf("%s has the row %+v, and the store says %v and the folder %v", page, row, err, noFile)
		}
		// An end has nothing to put back if the row repeated what was live, or took down a release that is over too.
		before := previous[page]
		repeats := before.Action == row.Action && before.Revision == row.Revision
		outlasts := row.Action == api.Withdraw && before.Release != "" && states[before.Release] != api.ReleaseLive
		stands := states[row.Release] == api.ReleaseLive || repeats || outlasts
		if row.Release != "" && row.Cause == "review" && (title != s.launches.approved[row.Release][page] || !stands && !s.isHeldDown(row)) {
			s.failf("%s is live as %q by %s, which is %s and was approved as %v", page, title, row.Release, states[row.Release], s.launches.approved[row.Release])
		}
	}
}

// isHeldDown reports whether taking a release back has said that it leaves a withdrawal. The log does not show why: a review,
// a refusal and a second withdrawal leave no row.
func (s *sim) isHeldDown(row api.Publication) bool {
	return row.Action == api.Withdraw && slices.ContainsFunc(ask(s, api.ShowRelease, api.ReleaseRequest{Name: row.Release}).LeftAlone, func(o api.Omission) bool {
		return o.Path == row.Path
	})
}
