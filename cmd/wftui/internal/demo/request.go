package demo

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/wftui/wftui/core/api"
)

// request tells the story of one instance. Each of its methods adds a scene.
type request struct {
	script *script
	id     string // known once its first scene has played
}

// start has a user start a model on a page of the site.
func (s *script) start(ago time.Duration, user, model, page, comment string) *request {
	r := &request{script: s}
	s.at(ago, user, func(ctx context.Context, client api.Client) error {
		instance, err := api.Start.Call(ctx, client, api.StartRequest{Model: model, Payload: sitePath + page, Comment: comment})
		r.id = instance.ID
		return err
	})
	return r
}

// child goes on with the story of the instance that a container step waits for.
func (r *request) child(ago time.Duration) *request {
	child := &request{script: r.script}
	r.script.at(ago, admin, func(ctx context.Context, client api.Client) error {
		parent, err := api.ShowInstance.Call(ctx, client, api.ShowInstanceRequest{ID: r.id})
		for _, waiting := range parent.Waiting {
			child.id = waiting.Child
		}
		return err
	})
	return child
}

// decide completes the user's task by a route, or by "" where there is no choice.
func (r *request) decide(ago time.Duration, user, route, comment string) *request {
	return r.complete(ago, user, api.CompleteRequest{Route: route, Comment: comment})
}

func (r *request) complete(ago time.Duration, user string, decision api.CompleteRequest) *request {
	return r.withTask(ago, user, func(task api.Task) action {
		return func(ctx context.Context, client api.Client) error {
			decision.Tasks = []api.Shown{{ID: task.ID, Revision: task.Revision}}
			outcomes, err := api.CompleteTasks.Call(ctx, client, decision)
			if err == nil && outcomes[0].Error != "" {
				return errors.New(outcomes[0].Error)
			}
			return err
		}
	})
}

// act claims the user's task, or comments on it.
func (r *request) act(ago time.Duration, user string, what api.Action, comment string) {
	r.withTask(ago, user, func(task api.Task) action {
		return call(api.ActOnTask, api.TaskActionRequest{ID: task.ID, Action: what, Comment: comment})
	})
}

// comment has a user begin a thread on their task, or reply to one.
func (r *request) comment(ago time.Duration, user string, comment api.CommentRequest) *request {
	return r.withTask(ago, user, func(task api.Task) action {
		comment.ID = task.ID
		return call(api.CommentOnTask, comment)
	})
}

// control suspends or terminates the instance.
func (r *request) control(ago time.Duration, user string, what api.Action, comment string) {
	r.script.at(ago, user, func(ctx context.Context, client api.Client) error {
		return call(api.ControlInstances, api.ControlRequest{Action: what, IDs: []string{r.id}, Comment: comment})(ctx, client)
	})
}

func (r *request) withTask(ago time.Duration, user string, use func(api.Task) action) *request {
	r.script.at(ago, user, func(ctx context.Context, client api.Client) error {
		inbox, err := api.Inbox.Call(ctx, client, api.InboxRequest{})
		if err != nil {
			return err
		}
		for _, task := range inbox.Items {
			if task.Instance == r.id {
				return use(task)(ctx, client)
			}
		}
		return fmt.Errorf("instance %s has no task in this inbox", r.id)
	})
	return r
}
