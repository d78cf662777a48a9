package simulation

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/api"
)

// show has someone open a task. It checks that the task hides nothing, and notes what they have seen.
func (s *sim) show(task api.Task, user string) error {
	detail, err := api.ShowTask.Call(s.ctx, s.client(user), api.TaskRequest{ID: task.ID})
	if err != nil {
		return err
	}
	r, seen := s.byInstance[task.Instance], look{publishes: site{}, revision: detail.Revision, tick: s.tick}
	scope := s.scope(r)
	for _, entry := range detail.Manifest {
		if entry.Action == api.Withdraw {
			seen.withdraws = append(seen.withdraws, entry.Path)
		} else if scope[entry.Path] != nil {
			seen.publishes[entry.Path] = scope[entry.Path]
		}
	}
	if task.Step != "revise" && !r.withdraws {
		for page, v := range scope {
			leftOut := slices.ContainsFunc(detail.LeftOut, func(o api.Omission) bool { return o.Path == page || o.Path == page+"/child" })
			if !leftOut && !maps.Equal(v, s.now.live[page]) {
				s.checkShown(detail, page, v)
			}
		}
	}
	s.tasks[task.ID].looks[user] = seen
	return nil
}

// checkShown checks that a task's manifest has a document, and each of its values that is not live.
func (s *sim) checkShown(detail api.TaskDetail, page string, v version) {
	if !slices.ContainsFunc(detail.Manifest, func(e api.ManifestEntry) bool { return e.Path == page && e.Action == api.Publish }) {
		s.failf("the task does not list %s: %+v", page, detail.Manifest)
	}
	if within(page, assetRoot) {
		return // a file's bytes are no value
	}
	shown := map[string]string{}
	for _, entry := range detail.Manifest {
		for _, change := range entry.Changes {
			shown[path.Join(entry.Path, change.Path, change.Property)] = change.After
		}
	}
	for field, value := range v {
		if value != s.now.live[page][field] && !strings.Contains(shown[path.Join(page, field)], value) {
			s.failf("the task does not show that %s/%s becomes %s: %+v", page, field, value, detail.Manifest)
		}
	}
}
