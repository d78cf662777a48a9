package simulation

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wftui/wftui/core/api"
)

var alarming = regexp.MustCompile(`(?i)level=ERROR|panic`)

func (s *sim) logIsQuiet() {
	if log := s.log.take(); alarming.MatchString(log) {
		s.failf("%s", log)
	}
}

func (s *sim) contentMatches() {
	if stored := s.stored(); !maps.EqualFunc(stored, s.content, maps.Equal) {
		s.failf("the workspace has\n%v, want\n%v", stored, s.content)
	}
}

func (s *sim) stored() site {
	stored := site{}
	var exported bytes.Buffer
	s.w.Must(api.ExportContent.Download(s.ctx, s.w.Admin, api.ExportRequest{Path: siteRoot}, &exported))
	s.w.Must(stored.addJSON(siteRoot, exported.Bytes()))
	for _, asset := range ask(s, api.ListChildren, api.ListChildrenRequest{Path: assetRoot}).Items {
		var file strings.Builder
		s.w.Must(api.ReadFile.Download(s.ctx, s.w.Admin, api.NodeRequest{Path: asset.Path}, &file))
		stored[asset.Path] = parseAsset(file.String())
	}
	return stored
}

// reviewsAreAmongRequests checks that a request in review is listed under its initiator, however it was started.
func (s *sim) reviewsAreAmongRequests() {
	listed := map[string][]api.Instance{} // by initiator
	for name, instance := range s.now.instances {
		inReview := slices.ContainsFunc(instance.Waiting, func(w api.Waiting) bool { return w.Task != "" })
		if instance.Parent != "" || !inReview {
			continue
		}
		initiator := instance.Initiator
		if listed[initiator] == nil {
			filter := api.InstanceFilter{Initiator: initiator}
			listed[initiator] = ask(s, api.ListInstances, api.ListInstancesRequest{InstanceFilter: filter}).Items
		}
		if !slices.ContainsFunc(listed[initiator], func(other api.Instance) bool { return other.ID == instance.ID }) {
			s.failf("%s is not among the requests of %s", name, initiator)
		}
	}
}

// nothingIsStuck checks that each running instance waits for something that will come.
func (s *sim) nothingIsStuck() {
	open := map[string]bool{}
	for _, instance := range s.now.instances {
		open[instance.ID] = true
	}
	for _, task := range s.now.tasks {
		open[task.ID] = true
	}
	held := s.checkpoint.holding()
	for name, instance := range s.now.instances {
		if instance.State != api.Running {
			continue
		}
		if len(instance.Waiting) == 0 {
			s.failf("%s is running, and waits for nothing", name)
		}
		for _, waiting := range instance.Waiting {
			switch {
			case waiting.Kind == api.WaitProcess && held:
				held = false // that explains one
			case waiting.Kind == api.WaitProcess,
				waiting.Kind == api.WaitTask && !open[waiting.Task],
				waiting.Kind == api.WaitChild && !open[waiting.Child],
				waiting.Due != nil && waiting.Due.Before(s.caughtUp) && s.caughtUp.Equal(s.w.Clock.Now()):
				s.failf("%s is stuck: %+v", name, waiting)
			}
		}
	}
	for _, r := range s.requests {
		if r.instance != "" && !r.ended && !open[r.instance] {
			s.failf("the instance of %s has vanished", r.name)
		}
	}
}

func (s *sim) stepsCountOnce() {
	least, most := map[string]int{}, map[string]int{}
	for _, r := range s.requests {
		if start := r.startName(); r.counts {
			most[start] += 1 + r.restarts
			least[start] += min(1, r.completed)
		}
	}
	counts := ask(s, api.GetNode, api.NodeRequest{Path: ledger}).Properties
	for start := range most {
		if count, _ := strconv.Atoi(counts[start].String()); count < least[start] || count > most[start] {
			s.failf("the first step of %s took effect %d times, want %d to %d", start, count, least[start], most[start])
		}
	}
}

var private = regexp.MustCompile(`"(` + strings.Join(people, "|") + `|admin|workflow-service)"`)

func (s *sim) nothingPrivateIsLive() {
	if s.now.public == s.before.public {
		return
	}
	if name := private.FindString(s.now.public); name != "" {
		s.failf("the login name %s is in the publish folder:\n%s", name, s.now.public)
	}
}

func (s *sim) checkIsClean() {
	if check := ask(s, api.CheckWorkspace, api.CheckWorkspaceRequest{}); check.Flawed > 0 {
		s.failf("%+v", check.Flaws)
	}
}
