package simulation

import (
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
)

// past is what the oracle remembers in order to judge a way back.
type past struct {
	states    []state              // after each action since the latest erasure
	wasLive   map[string][]version // by path
	restorers map[string][]string  // by value: who has brought it back to a page
	mistake   mistake
	rollback  struct {
		tick     int
		override bool
	}
}

type state struct {
	time    time.Time
	content site
}

// mistake is the latest bulk run that overwrote the pages' text, or the undo of one.
type mistake struct {
	run           string
	before, after map[string]string // the text of each page that it changed, by name
}

func (p *past) note(s *sim) {
	p.states = append(p.states, state{s.w.Clock.Now(), maps.Clone(s.content)})
	if p.wasLive == nil {
		p.wasLive, p.restorers = map[string][]version{}, map[string][]string{}
	}
	for _, r := range s.justCompleted() { // what one action puts live and takes down again shows in no folder
		for path, v := range s.toPublish(r) {
			if slices.ContainsFunc(s.publications.fresh, func(row api.Publication) bool { return row.Path == path && row.Action == api.Publish }) {
				p.wasLive[path] = append(p.wasLive[path], v)
			}
		}
	}
	for _, change := range s.liveChanges() {
		if change.after != nil {
			p.wasLive[change.path] = append(p.wasLive[change.path], change.after)
		}
	}
}

// rewrote counts a user among the writers of the values that they have brought back to a page. The first writer stays one,
// since a request may hold the revision from before, and other pages may have the same value.
func (s *sim) rewrote(user string, was, is version) {
	for field, value := range is {
		if was != nil && was[field] != value && field != imageField {
			s.past.restorers[value] = append(s.past.restorers[value], user)
		}
	}
}

// restore makes the whole site as it was some actions ago.
func (s *sim) restore(c *choices) error {
	user := c.oneOf(writers...)
	back, _ := strconv.Atoi(c.oneOf("2", "3", "6", "15"))
	if back > len(s.past.states) {
		panic(&impossible{})
	}
	then := s.past.states[len(s.past.states)-back]
	done, err := api.RestoreContent.Call(s.ctx, s.client(user), api.RestoreContentRequest{Path: siteRoot, Tree: true, At: then.time.Format(time.RFC3339)})
	if err != nil {
		return err
	}
	if done.Conflicts > 0 { // such as pages that have swapped places
		then.content = s.stored()
	}
	restored := maps.Clone(s.content)
	restored.remove(siteRoot)
	for _, page := range then.content.below(siteRoot) {
		restored[page] = then.content[page]
		s.rewrote(user, s.lastState(restored[page].name()), restored[page])
	}
	s.content = restored
	return nil
}

// lastState returns a page as it is, or was before it was deleted.
func (s *sim) lastState(name string) version {
	for _, earlier := range slices.Backward(s.past.states) {
		if path := earlier.content.pathOf(name); path != "" {
			return earlier.content[path]
		}
	}
	return nil
}

func (s *sim) erase(c *choices) error {
	path := c.oneOf(append(s.vacant(pageAddresses), s.vacant(assetAddresses)...)...)
	if err := send(s, admin, api.EraseContent, api.EraseRequest{Path: path}); err != nil {
		return err
	}
	s.past.states, s.past.mistake = nil, mistake{}
	if err := send(s, admin, api.ListVersions, api.NodeRequest{Path: path}); err == nil {
		s.failf("%s still has revisions", path)
	}
	return nil
}

// overwrite sets the text of every page in a bulk run.
func (s *sim) overwrite(c *choices) error {
	c.oneOf(s.content.below(siteRoot)...) // there must be a page
	text := c.unique("mistake")
	model := s.w.Sync("id: overwrite\ninputs: [text]\nsteps: [{process: set, args: {text: '${vars.text}'}}]")
	run := ask(s, api.StartRun, api.StartRunRequest{RunPlan: api.RunPlan{
		Model: model, Runner: "parallel", Query: "type=cq:Page&path=" + siteRoot, Variables: data.Map{"text": data.Text(text)},
	}})
	made := mistake{run: run.ID, before: map[string]string{}, after: map[string]string{}}
	for _, page := range s.content.below(siteRoot) {
		old := s.content[page]
		made.before[old.name()], made.after[old.name()] = old[textField], text
		s.content[page] = old.with(textField, text)
	}
	s.past.mistake, s.writer[text] = made, admin
	return nil
}

// undo takes the latest mistake back. The undo then counts as one, so that it is undone next.
func (s *sim) undo(*choices) error {
	made := s.past.mistake
	if made.run == "" {
		panic(&impossible{})
	}
	done, err := api.UndoRun.Call(s.ctx, s.w.Admin, api.UndoRequest{ID: made.run})
	if err != nil {
		return err // it has been purged
	}
	undone, conflicts := mistake{run: done.ID, before: map[string]string{}, after: map[string]string{}}, 0
	for name, text := range made.after {
		page := s.content.pathOf(name)
		switch old := s.content[page]; {
		case old != nil && old[textField] == text:
			s.content[page] = old.with(textField, made.before[name])
			s.rewrote(admin, old, s.content[page])
			undone.before[name], undone.after[name] = text, made.before[name]
		case old == nil || old[textField] != made.before[name]:
			conflicts++
		}
	}
	if done.Undone != len(undone.after) || done.Conflicts != conflicts {
		s.failf("the undo gave %+v, want %d undone and %d conflicts", done, len(undone.after), conflicts)
	}
	s.past.mistake = undone
	return nil
}

func (s *sim) rollBack(c *choices) error {
	user, request := c.oneOf(admin, admin, admin, "ann"), api.RollbackRequest{Path: c.oneOf(sortedKeys(s.past.wasLive)...)}
	if c.oneOf("plainly", "plainly", "override") == "override" {
		request.Override = "it is urgent"
	}
	if err := send(s, user, api.Rollback, request); err != nil {
		return err
	}
	if user != admin {
		s.failf("%s has no right to publish", user)
	}
	s.past.rollback.tick, s.past.rollback.override = s.tick, request.Override != ""
	return nil
}

// checkRollback judges a change in public that a rollback has made.
func (s *sim) checkRollback(change liveChange) {
	s.rolledBack[change.path] = s.tick
	s.decided[change.path] = s.tick
	// A page's child is a document of its own, which a hold may leave as it is.
	isSame := func(earlier version) bool {
		return maps.Equal(earlier.with(childField, ""), change.after.with(childField, ""))
	}
	if change.after != nil && !slices.ContainsFunc(s.past.wasLive[change.path], isSame) {
		s.failf("%s was rolled back to %v, which was never live there", change.path, change.after)
	}
	by := &request{override: s.past.rollback.override}
	for _, objection := range []string{s.passesProtection(by, change), s.passesRefusal(by, change)} {
		if objection != "" {
			s.failf("%s was rolled back, though %s", change.path, objection)
		}
	}
}
