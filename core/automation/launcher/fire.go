package launcher

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/storage"
)

// Attach has launchers react to an engine's edits. It returns the workers that delete their outdated records.
func Attach(e *engine.Engine, site Site) []scheduler.Worker {
	e.Hooks.Launcher, e.Hooks.Covers, e.Hooks.WritesBack = &trigger{site: site}, coverage(e, site), site.writesBack
	e.Hooks.Changed = append(e.Hooks.Changed, trackReviews)
	return cleanupWorkers(e)
}

// RunSchedules returns the worker that runs the scheduled launchers.
func RunSchedules(e *engine.Engine, site Site) scheduler.Worker {
	return dueLaunchers.Run(e.Env, timetable{engine: e, site: site}.runDue)
}

// trigger is the engine.Launcher. Only the commit loop uses it.
type trigger struct {
	site       Site
	generation *generation // that the rules were compiled for
	rules      []*rule
}

func (t *trigger) Reach(r storage.Reader) func(path string) bool {
	t.listening(r)
	rules := t.rules
	return func(path string) bool {
		return slices.ContainsFunc(rules, func(r *rule) bool { return r.reaches(path) })
	}
}

// listening brings the rules up to date, and reports whether there are any.
func (t *trigger) listening(r storage.Reader) bool {
	if current := generations.Get(r, ""); current != t.generation {
		t.rules = nil
		for _, l := range All(r) {
			if l.Event != Scheduled && t.site.Idle(l) == "" {
				t.rules = append(t.rules, mustCompile(l))
			}
		}
		if r.Err() == nil {
			t.generation = current
		}
	}
	return len(t.rules) > 0
}

// mustCompile is for a launcher that Save has checked.
func mustCompile(l *Launcher) *rule {
	return compile(l, func(_ string, err error) { panic(fmt.Sprintf("the stored launcher %s is damaged: %v", l.ID, err)) })
}

func (t *trigger) Launch(c *engine.Change, edited *engine.Edited) error {
	if !t.listening(c.Tx) { // the same change may have saved launchers
		return nil
	}
	for _, r := range t.rules {
		r.allowance.beginChange()
	}
	var changes []nodeChange
	overrun := map[*rule]error{} // a rule that has run out of time is not tried on the remaining documents
	for _, document := range edited.Documents {
		changes = changes[:0]
		compared := false
		for _, r := range t.rules {
			if !r.reaches(document.Path) {
				continue
			}
			if r.owesWriteback(edited, document) {
				if err := t.fire(c, edited, r, document, nil); err != nil {
					return err
				}
				continue
			}
			if !compared {
				changes, compared = appendChanges(changes, document.Path, document.Before, document.After), true
			}
			if !r.concerns(changes) {
				continue
			}
			v, obstacle := matchResult{}, overrun[r]
			if obstacle == nil {
				v, obstacle = r.match(changes, edited.StepOf)
				overrun[r] = obstacle
			}
			if err := t.answer(c, edited, r, document, v, obstacle); err != nil {
				return err
			}
		}
	}
	return nil
}

// answer does what a rule's match of a document calls for.
func (t *trigger) answer(c *engine.Change, edited *engine.Edited, r *rule, document engine.EditedDocument, v matchResult, obstacle error) error {
	switch {
	case v.stage == excluded:
		recordSkip(c, edited, r.ID, document.Path, r.whyExcluded(v, edited.StepOf))
		return nil
	case v.stage == matched && r.mistakesComponentForPage(c, document, v.at):
		recordSkip(c, edited, r.ID, document.Path, "only a component was removed, and the launcher does not ask for those")
		return nil
	case v.stage != matched && obstacle == nil:
		return nil
	}
	return t.fire(c, edited, r, document, obstacle)
}

// mistakesComponentForPage keeps a launcher that takes removed pages down from doing so for a page that has only been edited.
func (r *rule) mistakesComponentForPage(c *engine.Change, document engine.EditedDocument, change *nodeChange) bool {
	asksForComponents := r.NodeType != "" || strings.Contains(r.Glob, content.ContentName)
	isComponent := strings.HasPrefix(change.path, content.Below(content.Join(document.Path, content.ContentName)))
	return r.Event == Removed && document.After != nil && isComponent && !asksForComponents && c.EffectsOf(r.Model).Has(model.Withdraws)
}

func (r *rule) whyExcluded(v matchResult, stepOf *model.Model) string {
	if r.ignoresSteps(stepOf) {
		return "a step made the change, and the launcher excludes those of " + stepOf.ID
	}
	return fmt.Sprintf("the change touched only what is excluded: %.300s", strings.Join(v.at.touched(), ", "))
}

// fire starts the launcher's model, unless a guard forbids that.
func (t *trigger) fire(c *engine.Change, edited *engine.Edited, r *rule, document engine.EditedDocument, obstacle error) error {
	id, payload := r.ID, document.Path
	launch := engine.Launch{Launcher: id, Model: r.Model, Document: document, Obstacle: obstacle}
	if why := t.whySpareMove(c, edited, r, document); why != "" {
		recordSkip(c, edited, id, payload, why)
		return nil
	}
	if earlier := firingOf(c.Tx, edited.Origin, id, payload); earlier != nil {
		recordSkip(c, edited, id, payload, fmt.Sprintf("it had fired already for the change that this one descends from, as instance %d", earlier.Instance))
		return nil
	}
	if why := whyWait(c.Tx, id, launch.Model, payload); why != "" {
		recordSkip(c, edited, id, payload, why)
		return nil
	}
	if request := c.ReviewJoined(edited, launch); request != 0 {
		recordSkip(c, edited, id, payload, fmt.Sprintf("the change was made for instance %d, which has a review of its own", request))
		return nil
	}
	instance, err := c.Launch(edited, launch)
	if err == nil {
		firings.Insert(c.Tx, &firing{Origin: edited.Origin, Launcher: id, Payload: payload, Instance: instance.ID, Check: c.Now.Add(firingCheckInterval)})
	}
	return err
}
