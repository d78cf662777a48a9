// Package gittarget commits what is published to a branch.
//
// Other targets get each path's latest state. A branch also tells who wrote and approved what, so this
// one follows the log of publications, and takes a delivery only as the sign that the log has grown.
package gittarget

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/wftui/wftui/core/git"
	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/publishing/delivery"
	"github.com/wftui/wftui/core/publishing/public"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

// Config says what goes where.
type Config struct {
	Name    string
	Address git.Address
	Branch  string
	From    string // the node that stands for the repository's root
}

// Target is a delivery.Target.
type Target struct {
	Config
	scheduler.Env
	client *git.Client
	form   public.Form
}

const (
	// tries is how often a push is rebuilt at once on a branch that has moved. Then the delivery is retried later.
	tries = 3
	// closingGrace lets a process that is stopping finish its push.
	closingGrace = 20 * time.Second
)

// New returns a target. From the first call for a branch on, each publication gets its own commit there.
func New(env scheduler.Env, client *git.Client, form public.Form, config Config) (*Target, error) {
	t := &Target{Config: config, Env: env, client: client, form: form}
	return t, t.register()
}

// Patience implements delivery.SlowTarget.
func (*Target) Patience() time.Duration { return 15 * time.Second }

// Apply implements delivery.Target.
func (t *Target) Apply(ctx context.Context, changes []delivery.Change) []error {
	isOurs := func(change delivery.Change) bool { return content.Within(change.Path, t.From) }
	failures := make([]error, len(changes))
	if !slices.ContainsFunc(changes, isOurs) {
		return failures
	}
	ctx, cancel := withGrace(ctx)
	defer cancel()
	err := t.catchUp(ctx)
	for i, change := range changes {
		if isOurs(change) {
			failures[i] = err
		}
	}
	return failures
}

// withGrace ends some time after its parent, or with it if another server has taken over.
func withGrace(parent context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(parent))
	detach := context.AfterFunc(parent, func() {
		if !errors.Is(context.Cause(parent), storage.ErrLeaseLost) {
			select {
			case <-time.After(closingGrace):
			case <-ctx.Done():
			}
		}
		cancel(context.Cause(parent))
	})
	return ctx, func() {
		detach()
		cancel(nil)
	}
}

// catchUp repeats a failed push only if the branch has moved since, which is also how it learns of a push
// whose answer was lost.
func (t *Target) catchUp(ctx context.Context) (err error) {
	var failedOn git.ID
	for range tries {
		branch, unreachable := t.client.Open(ctx, t.Address, t.Branch, "target-"+t.Name)
		if unreachable != nil {
			return unreachable
		}
		if err != nil && branch.Head == failedOn {
			return errors.Join(err, branch.Close())
		}
		failedOn = branch.Head
		if err = errors.Join(t.extend(ctx, branch), branch.Close()); err == nil {
			break
		}
	}
	return err
}

// extend pushes all that the branch lacks.
func (t *Target) extend(ctx context.Context, branch *git.Branch) error {
	var work backlog
	var stored *progress
	err := t.DB.View(func(r storage.Reader) error {
		stored = t.progress(r)
		return nil
	})
	if err != nil {
		return err
	}
	reached, isOnBranch := stored.reachedOn(branch)
	err = t.DB.View(func(r storage.Reader) error {
		work = t.backlogAfter(r, reached.Row, stored.Since, !isOnBranch)
		return nil
	})
	if err != nil {
		return err
	}
	draft, err := branch.Draft()
	if err != nil {
		return err
	}
	for _, planned := range work.commits {
		if err := t.commit(ctx, draft, planned); err != nil {
			return err
		}
	}
	next := mark{Row: work.lastRow, Commit: draft.Head.String()}
	if draft.Head != branch.Head {
		if err := t.notePush(ctx, stored, reached, next); err != nil {
			return err
		}
		if err := draft.Push(ctx); err != nil {
			return err
		}
	}
	return t.noteReached(ctx, next)
}
