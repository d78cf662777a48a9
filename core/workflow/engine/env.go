package engine

import (
	"cmp"
	"crypto/rand"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/workdays"
	"github.com/wftui/wftui/storage"
)

// flowEnv is a Change as the state machine sees it; it implements flow.Env.
type flowEnv Change

func (w *flowEnv) Node(m *model.Model, instance *flow.Instance, path string) *content.Node {
	user, err := (*Change)(w).serviceUser(m, nil)
	if err != nil {
		return nil
	}
	node, _ := readAs(pinnedFirst(instance, repository.Node), w.Tx, user, instance, path) // to an expression, what may not be read is absent
	return node
}

func (*flowEnv) Secret() string { return rand.Text() }

func (w *flowEnv) Children() model.Children { return w.engine.Models.Children(w.Tx) }

func (w *flowEnv) Containers(instance *flow.Instance) (models []*model.Model) {
	for above := range enclosing(w.Tx, parentOf(w.Tx, instance)) {
		if version, err := (*Change)(w).versionOf(above); err == nil { // a stale one may have lost its version
			models = append(models, version.Model)
		}
	}
	return models
}

func (w *flowEnv) Calendar() *workdays.Calendar { return w.engine.Calendar }

// serviceUser returns whom a step acts as, or with nil, a model's expressions.
func (c *Change) serviceUser(m *model.Model, step *model.Step) (*access.Identity, error) {
	return serviceUser(c.identity, m, step)
}

// identity returns nil for a name that is not an enabled user's.
func (c *Change) identity(name string) (*access.Identity, error) {
	if c.identify != nil {
		return c.identify(name)
	}
	return access.Identify(c.Tx, name), nil
}

func serviceUser(identify func(name string) (*access.Identity, error), m *model.Model, step *model.Step) (*access.Identity, error) {
	name := cmp.Or(m.RunAs, access.WorkflowService)
	if step != nil {
		name = cmp.Or(step.RunAs, name)
	}
	if user, err := identify(name); user != nil || err != nil {
		return user, err
	}
	return nil, fault.Denied.New("the step runs as %q, which is not an enabled user", name)
}

func readAs(read nodeReader, r storage.Reader, user *access.Identity, instance *flow.Instance, path string) (*content.Node, error) {
	path, err := need(user, access.Read, path)
	if err != nil {
		return nil, err
	}
	return cmp.Or(shownNode(instance, path), read(r, path), lastState(r, instance, path)), nil
}

// need cleans a path on which a user must have a right.
func need(user *access.Identity, right access.Right, path string) (string, error) {
	path, err := content.CleanPath(path)
	if err == nil {
		err = user.Need(right, path)
	}
	return path, err
}
