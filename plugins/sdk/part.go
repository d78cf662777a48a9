package sdk

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/wftui/wftui/core/workflow/step"
)

// Part is a step, a chooser or a rule. Hand it to Serve, or to package sdktest.
type Part struct {
	info  step.Info
	check func(args JSON) error
	run   func(ctx context.Context, job *Job) error
}

// Step declares work that a model names with `process` or `external`. A is the type of its
// arguments; see NoArgs for the choices.
func Step[A any](name, label string, run func(context.Context, *Job, A) error, options ...Option) *Part {
	return newPart(step.KindStep, name, label, run, options)
}

// Chooser declares a function that names the user or group who gets a task. It may only read.
func Chooser[A any](name, label string, choose func(context.Context, *Job, A) (string, error), options ...Option) *Part {
	return newPart(step.KindChooser, name, label, func(ctx context.Context, job *Job, args A) (err error) {
		job.result.Assignee, err = choose(ctx, job, args)
		if err == nil && job.result.Assignee == "" {
			return Permanent(errors.New("the chooser named nobody"))
		}
		return err
	}, options)
}

// Rule declares a function that decides whether a branch is taken. It may only read.
func Rule[A any](name, label string, holds func(context.Context, *Job, A) (bool, error), options ...Option) *Part {
	return newPart(step.KindRule, name, label, func(ctx context.Context, job *Job, args A) (err error) {
		job.result.Holds, err = holds(ctx, job, args)
		return err
	}, options)
}

func newPart[A any](kind step.Kind, name, label string, run func(context.Context, *Job, A) error, options []Option) *Part {
	schema, err := schemaOf[A]()
	if err != nil {
		panic(fmt.Sprintf("sdk: the arguments of the %s %s: %v", kind, name, err))
	}
	part := &Part{
		info:  step.Info{Kind: kind, Name: name, Label: label, Args: schema.describe()},
		check: schema.check,
		run: func(ctx context.Context, job *Job) error {
			args, err := schema.read(job.call.Args)
			if err != nil {
				return Permanent(err)
			}
			return run(ctx, job, args)
		},
	}
	for _, option := range options {
		option(part)
	}
	return part
}

// Option changes how a part is run.
type Option func(*Part)

// Timeout bounds one call. In a plugin, the default is a minute.
func Timeout(limit time.Duration) Option { return func(p *Part) { p.info.Timeout = limit } }

// Concurrency bounds how many calls run at once.
func Concurrency(calls int) Option { return func(p *Part) { p.info.Concurrency = calls } }

// Outside marks a step that acts on other systems, so that a dry run does not call it.
func Outside() Option { return func(p *Part) { p.info.Outside = true } }

// Info describes the part.
func (p *Part) Info() step.Info { return p.info }

// CheckArgs reports what is wrong with the arguments that a model gives the part.
func (p *Part) CheckArgs(_ context.Context, args JSON) (err error) {
	defer recoverTo(&err)
	return p.check(args)
}

// Run makes one attempt in this process.
func (p *Part) Run(ctx context.Context, call *step.Call, host step.Host) (step.Result, error) {
	if p.info.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, p.info.Timeout)
		defer cancel()
	}
	return p.attempt(ctx, call, host)
}

func (p *Part) attempt(ctx context.Context, call *step.Call, host step.Host) (_ step.Result, err error) {
	defer recoverTo(&err)
	job := &Job{kind: p.info.Kind, call: call, host: host}
	if err := p.run(ctx, job); err != nil {
		return step.Result{}, err
	}
	if job.failure != nil {
		return step.Result{}, job.failure
	}
	return job.result, nil
}

func recoverTo(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
	}
}
