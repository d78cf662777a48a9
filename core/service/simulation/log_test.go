package simulation

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"time"

	"github.com/wftui/wftui/core/api"
)

// publicationLog is the product's log as it was last read, and what the test has learnt from it.
type publicationLog struct {
	rows, fresh []api.Publication // oldest first; fresh has the latest action's
	moments     []moment
}

// moment is the documents that were in the publish folder at some time.
type moment struct {
	time  time.Time
	paths []string
}

// documents splits pages as the log does, which has a row of its own for a page's child node.
func (s site) documents() site {
	documents := site{}
	for page, v := range s {
		documents[page] = v.with(childField, "")
		if v[childField] != "" {
			documents[path.Join(page, path.Dir(childField))] = version{childField: v[childField]}
		}
	}
	return documents
}

func (s *sim) logReplays() {
	log := &s.publications
	rows := ask(s, api.ListPublications, api.PublicationsRequest{}).Items
	rows = slices.DeleteFunc(rows, func(row api.Publication) bool { return isLaunch(row.Path) })
	slices.Reverse(rows)
	sameRow := func(a, b api.Publication) bool {
		return a.Time.Equal(b.Time) && a.Path == b.Path && a.Action == b.Action && a.Revision == b.Revision && slices.Equal(a.Approvers, b.Approvers)
	}
	if len(rows) < len(log.rows) || !slices.EqualFunc(rows[:len(log.rows)], log.rows, sameRow) {
		s.failf("the log was\n%+v, and has been rewritten as\n%+v", log.rows, rows)
	}
	log.rows, log.fresh = rows, rows[len(log.rows):]

	replayed := map[string]string{}
	for _, row := range rows {
		replayed[row.Path] = row.Revision
		if row.Action == api.Withdraw {
			delete(replayed, row.Path)
		}
	}
	folder, earlier := s.now.live.documents(), s.before.live.documents()
	if !slices.Equal(sortedKeys(replayed), sortedKeys(folder)) {
		s.failf("the log leaves %v live, and the folder has %v", sortedKeys(replayed), sortedKeys(folder))
	}
	for document, v := range folder {
		logged := slices.ContainsFunc(log.fresh, func(row api.Publication) bool { return row.Path == document })
		if !logged && !maps.Equal(v, earlier[document]) {
			s.failf("%s has changed in the folder, and the log has no row for that", document)
		}
	}
	log.moments = append(log.moments, moment{s.w.Clock.Now(), sortedKeys(folder)})
}

// logNamesPeople checks the rows of a path that the latest action changed once.
func (s *sim) logNamesPeople() {
	for page, r := range s.causes {
		rows := slices.DeleteFunc(slices.Clone(s.publications.fresh), func(row api.Publication) bool { return row.Path != page })
		if len(rows) != 1 || s.sharedAction(r) {
			continue
		}
		row := rows[0]
		for _, approver := range row.Approvers {
			if !slices.ContainsFunc(r.approvals, func(a approval) bool { return a.by == approver }) {
				s.failf("%s did not approve %s: %+v", approver, r.name, row)
			}
		}
		for _, review := range r.reviews {
			if len(row.Approvers) < review.approvals {
				s.failf("%s had %d approvers or more: %+v", r.name, review.approvals, row)
			}
		}
		for field, value := range s.now.live[page] {
			isNew := s.firstLive[value] == s.tick && field != childField
			isNamed := func(user string) bool { return slices.Contains(row.Authors, user) }
			if writer := s.writer[value]; isNew && writer != "" && !isNamed(writer) && !slices.ContainsFunc(s.past.restorers[value], isNamed) {
				s.failf("%s wrote %s: %+v", writer, value, row)
			}
		}
	}
}

// audit asks what was live some actions ago.
func (s *sim) audit(c *choices) error {
	moments := s.publications.moments
	back, _ := strconv.Atoi(c.oneOf("1", "3", "10", "30"))
	if back > len(moments) {
		panic(&impossible{})
	}
	then := moments[len(moments)-back]
	var paths []string
	for _, row := range ask(s, api.ListPublications, api.PublicationsRequest{At: then.time.Format(time.RFC3339)}).Items {
		if !isLaunch(row.Path) {
			paths = append(paths, row.Path)
		}
	}
	if slices.Sort(paths); !slices.Equal(paths, then.paths) {
		s.failf("the log says that %v were live at %s, and the folder had %v", paths, then.time, then.paths)
	}
	return nil
}
