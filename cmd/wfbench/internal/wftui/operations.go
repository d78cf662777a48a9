package wftui

import (
	"context"
	"fmt"
)

// The states of an instance that trials look for.
const (
	Running   = "RUNNING"
	Completed = "COMPLETED"
)

type instance struct {
	ID, State string
	Waiting   []struct{ Task string }
	History   []struct{ Event string }
}

type list[Item any] struct {
	Items []Item
	Next  string
}

// Park starts a Review model on a page, and returns the task at which it waits.
func (s *Server) Park(ctx context.Context, model Model, page int) (task string, err error) {
	started, err := call[instance](ctx, s, request{operation: "instance.start", writes: true, params: params{"model": model.ID, "payload": Page(page)}})
	if err != nil {
		return "", err
	}
	if len(started.Waiting) != 1 {
		return "", fmt.Errorf("instance %s is %s, and does not wait at a task", started.ID, started.State)
	}
	return started.Waiting[0].Task, nil
}

// Approve has Reviewer complete tasks, and returns once their instances are complete.
func (s *Server) Approve(ctx context.Context, tasks ...string) error {
	shown := make([]params, len(tasks))
	for i, task := range tasks {
		shown[i] = params{"id": task}
	}
	outcomes, err := call[[]struct {
		Task, Error string
		Instance    instance
	}](ctx, s, request{operation: "task.complete", as: Reviewer, writes: true, params: params{"tasks": shown}})
	for _, outcome := range outcomes {
		if outcome.Instance.State != Completed {
			return fmt.Errorf("task %s did not complete its instance: %s", outcome.Task, outcome.Error)
		}
	}
	return err
}

// Inbox fetches the first tasks of Reviewer's inbox, and counts them.
func (s *Server) Inbox(ctx context.Context, limit int) (int, error) {
	page, err := call[list[struct{}]](ctx, s, request{operation: "task.list", as: Reviewer, params: params{"limit": limit}})
	return len(page.Items), err
}

// QueryInbox is Inbox with words to search for and a key to sort by. It returns the number of all matches.
func (s *Server) QueryInbox(ctx context.Context, search, sort string, limit int) (int, error) {
	query := params{"search": search, "sort": sort, "reverse": true, "limit": limit, "count": true}
	page, err := call[struct{ Total int }](ctx, s, request{operation: "task.list", as: Reviewer, params: query})
	return page.Total, err
}

// Move gives a node a path, and with before a place among its siblings.
func (s *Server) Move(ctx context.Context, path, to, before string) error {
	_, err := call[struct{}](ctx, s, request{operation: "content.mv", writes: true, params: params{"path": path, "to": to, "before": before}})
	return err
}

// Running fetches the first running instances of a model, or with "" of any, and counts them.
func (s *Server) Running(ctx context.Context, model string, limit int) (int, error) {
	page, err := call[list[instance]](ctx, s, request{operation: "instance.list", params: params{"state": Running, "model": model, "limit": limit}})
	return len(page.Items), err
}

// Count returns how many instances are in a state, from the workspace's status.
func (s *Server) Count(ctx context.Context, state string) (int, error) {
	status, err := call[struct{ Instances map[string]int }](ctx, s, request{operation: "status"})
	return status.Instances[state], err
}

// Find fetches the first matches of a query, and returns the number of all.
func (s *Server) Find(ctx context.Context, query string, limit int) (int, error) {
	matches, err := call[struct{ Total int }](ctx, s, request{operation: "query.find", params: params{"statement": query, "limit": limit, "count": true}})
	return matches.Total, err
}

// Purge removes every instance that has ended, and counts them.
func (s *Server) Purge(ctx context.Context) (int, error) {
	result, err := call[struct{ Purged int }](ctx, s, request{operation: "instance.purge", writes: true, params: params{"older_than": "0s"}})
	return result.Purged, err
}
