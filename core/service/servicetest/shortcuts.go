package servicetest

import (
	"errors"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/service"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

// User adds a user to some groups, which are made if missing, and returns their client.
func (w *Workspace) User(name string, groups ...string) api.Client {
	w.T.Helper()
	w.Must(w.DB.Update(w.T.Context(), func(tx *storage.Tx) error {
		err := access.Add(tx, name, access.User)
		for _, group := range groups {
			if access.Get(tx, group) == nil {
				err = errors.Join(err, access.Add(tx, group, access.Group))
			}
			err = errors.Join(err, access.Join(tx, name, group))
		}
		return err
	}))
	return w.Client(service.Caller{User: name})
}

// Grant gives a user or a group a right on a subtree.
func (w *Workspace) Grant(principal string, right access.Right, path string) {
	w.T.Helper()
	w.Must(w.DB.Update(w.T.Context(), func(tx *storage.Tx) error {
		return access.Allow(tx, principal, access.Grant{Right: right, Path: path})
	}))
}

// Page adds a page with a title, and returns its path.
func (w *Workspace) Page(path, title string) string {
	w.T.Helper()
	return Call(w, w.Admin, api.AddNode, api.AddRequest{Path: path, Type: content.PageType, Properties: data.Map{content.TitleProp: data.Text(title)}}).Path
}

// Edit sets one text property of a page.
func (w *Workspace) Edit(client api.Client, page, name, value string) {
	w.T.Helper()
	Call(w, client, api.SetProperties, api.SetRequest{Path: content.Join(page, content.ContentName), Properties: data.Map{name: data.Text(value)}})
}

// Props returns a page's properties.
func (w *Workspace) Props(page string) data.Map {
	w.T.Helper()
	return Call(w, w.Admin, api.GetNode, api.NodeRequest{Path: content.Join(page, content.ContentName)}).Properties
}

// Sync stores a model, and returns its id.
func (w *Workspace) Sync(source string) string {
	w.T.Helper()
	return Call(w, w.Admin, api.SyncModel, api.ModelSource{Source: source}).ID
}

// Start starts a model and waits until it rests.
func (w *Workspace) Start(client api.Client, model, payload string) api.Instance {
	w.T.Helper()
	return Call(w, client, api.Start, api.StartRequest{Model: model, Payload: payload})
}

// Show returns an instance as an administrator sees it.
func (w *Workspace) Show(id string) api.Instance {
	w.T.Helper()
	return Call(w, w.Admin, api.ShowInstance, api.ShowInstanceRequest{ID: id})
}

// Inbox returns a user's tasks.
func (w *Workspace) Inbox(client api.Client) []api.Task {
	w.T.Helper()
	return Call(w, client, api.Inbox, api.InboxRequest{}).Items
}

// Decide tries to complete a task, without naming a revision.
func (w *Workspace) Decide(client api.Client, task, route string) api.Outcome {
	w.T.Helper()
	return Call(w, client, api.CompleteTasks, api.CompleteRequest{Tasks: []api.Shown{{ID: task}}, Route: route})[0]
}

// Complete completes the one task in a user's inbox, and returns its instance at rest.
func (w *Workspace) Complete(client api.Client, route string) api.Instance {
	w.T.Helper()
	tasks := w.Inbox(client)
	if len(tasks) != 1 {
		w.T.Fatalf("the inbox has %d tasks, want 1: %+v", len(tasks), tasks)
	}
	outcome := w.Decide(client, tasks[0].ID, route)
	if outcome.Error != "" {
		w.T.Fatalf("task %s was refused: %s", tasks[0].ID, outcome.Error)
	}
	return *outcome.Instance
}
