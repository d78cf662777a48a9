package launcher

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/model"
)

// stepEdits is AEM's entry in an exclude list for whatever a workflow's step changes.
const stepEdits = "event-user-data:changedByWorkflowProcess"

// withStep and a step's name are the entry for what the models that have that step change.
const withStep = "step:"

// rule is a launcher ready for matching.
type rule struct {
	*Launcher
	glob       *pattern
	conditions []condition
	allowance  allowance
}

// compile calls refuse with each mistake and its key in the file. It returns nil if there was any.
func compile(l *Launcher, refuse func(key string, err error)) *rule {
	r, valid := &rule{Launcher: l}, true
	check := func(key string, err error) {
		if err != nil {
			valid = false
			refuse(key, err)
		}
	}
	check("id", checkID("launcher", l.ID))
	check("model", checkID("model", l.Model))
	check("run_modes", checkList(l.RunModes))
	if l.Event == Scheduled {
		l.checkSchedule(check)
	} else {
		r.compileTests(check)
	}
	if !valid {
		return nil
	}
	return r
}

func (r *rule) compileTests(check func(key string, err error)) {
	l := r.Launcher
	if events := []string{string(Created), string(Modified), string(Removed)}; !slices.Contains(events, string(l.Event)) {
		check("event", fmt.Errorf("the event is created, modified or removed, not %.80q%s", l.Event, text.DidYouMean(string(l.Event), events)))
	}
	if l.Schedule+l.Timezone+l.Query != "" {
		check("event", errors.New("a launcher that reacts to changes has no schedule, timezone or query; remove those, or the event"))
	}
	var err error
	r.glob, err = compileGlob(l.Glob)
	check("glob", err)
	for _, written := range l.Conditions {
		c, err := compileCondition(written)
		check("conditions", err)
		r.conditions = append(r.conditions, c)
	}
	check("exclude", checkList(l.Exclude))
}

func checkID(of, id string) error {
	if !model.IsID(id) {
		return fmt.Errorf("%.200q cannot be a %s's id; use up to 200 letters, digits, _ - and . with / between the parts", id, of)
	}
	return nil
}

// checkList refuses AEM's way of writing a list, which would match nothing.
func checkList(names []string) error {
	for _, name := range names {
		if strings.Contains(name, ",") {
			return fmt.Errorf("%.200q is several names in one; write a list, like [first, second]", name)
		}
	}
	return nil
}

// reaches reports whether the glob could match anything in the document at a path.
func (r *rule) reaches(document string) bool {
	n := min(len(document), len(r.glob.prefix))
	return document[:n] == r.glob.prefix[:n]
}

// concerns is a cheap test that a change must pass before the patterns are run.
func (r *rule) concerns(changes []nodeChange) bool {
	return slices.ContainsFunc(changes, func(change nodeChange) bool { return change.event == r.Event && r.glob.mayMatch(change.path) })
}

// stage is how far a change gets through a rule's tests.
type stage int

const (
	otherEvent stage = iota
	otherType
	otherPath
	failedCondition
	excluded
	matched
)

// matchResult says which node of a change passed the most tests, and where it stopped.
type matchResult struct {
	stage     stage
	at        *nodeChange
	condition *condition // that failed
}

// match tests the changed nodes of one document. Without a node type, only the outermost node that the
// glob matches is tested: any condition with != would hold for some component further in.
func (r *rule) match(changes []nodeChange, stepOf *model.Model) (best matchResult, err error) {
	r.allowance.addNodes(len(changes))
	var outermost string // a node whose descendants are not tested
	for i := range changes {
		change := &changes[i]
		if change.event != r.Event || outermost != "" && content.Within(change.path, outermost) {
			continue
		}
		v, err := r.test(change, stepOf)
		if err != nil || v.stage == matched {
			return v, err
		}
		if v.stage > best.stage {
			best = v
		}
		if v.stage > otherPath && r.NodeType == "" {
			outermost = change.path
		}
	}
	return best, nil
}

func (r *rule) test(change *nodeChange, stepOf *model.Model) (matchResult, error) {
	node := change.node()
	if r.NodeType != "" && !query.IsOfType(node, r.NodeType) {
		return matchResult{stage: otherType, at: change}, nil
	}
	if ok, err := r.glob.matches(change.path, &r.allowance); !ok {
		return matchResult{stage: otherPath, at: change}, err
	}
	for i := range r.conditions {
		if ok, err := r.conditions[i].holds(node, &r.allowance); !ok || err != nil {
			return matchResult{stage: failedCondition, at: change, condition: &r.conditions[i]}, err
		}
	}
	if r.ignoresSteps(stepOf) || r.Event == Modified && r.excludesAll(change.touched()) {
		return matchResult{stage: excluded, at: change}, nil
	}
	return matchResult{stage: matched, at: change}, nil
}

func (r *rule) ignoresSteps(stepOf *model.Model) bool {
	return stepOf != nil && slices.ContainsFunc(r.Exclude, func(entry string) bool {
		handler, namesStep := strings.CutPrefix(entry, withStep)
		return entry == stepEdits || namesStep && slices.ContainsFunc(stepOf.All(), func(s *model.Step) bool { return s.Handler == handler })
	})
}

func (r *rule) excludesAll(touched []string) bool {
	return len(touched) > 0 && !slices.ContainsFunc(touched, func(relative string) bool {
		return !slices.Contains(r.Exclude, relative) && !slices.Contains(r.Exclude, path.Base(relative))
	})
}
