package api

import (
	"context"
	"strings"

	"github.com/wftui/wftui/core/fault"
)

// FollowTask returns the id of a task that the caller can read, or else that of one at which its instance
// now waits. If there is neither, the error says what became of the task.
func FollowTask(ctx context.Context, client Client, id string) (string, error) {
	_, closed := ShowTask.Call(ctx, client, TaskRequest{ID: id})
	if closed == nil {
		return id, nil
	}
	if code := fault.CodeOf(closed); code != fault.NotFound && code != fault.Conflict {
		return "", closed
	}
	number, _, _ := strings.Cut(id, ".")
	instance, err := ShowInstance.Call(ctx, client, ShowInstanceRequest{ID: number})
	if err != nil {
		return "", closed
	}
	for _, wait := range instance.Waiting {
		if wait.Task == "" {
			continue
		}
		if _, err := ShowTask.Call(ctx, client, TaskRequest{ID: wait.Task}); err == nil {
			return wait.Task, nil
		}
	}
	return "", closed
}
