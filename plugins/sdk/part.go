package sdk

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"
)

// Part is a step, a chooser or a rule. Hand it to Serve, or to package sdktest.
type Part struct {
	info  Info
	check func(args JSON) error
	run   func(ctx context.Context, job *Job) error
}

// Step declares work that a model names with `process` or `external`. A is the type of its
// arguments; see NoArgs for the choices.
func Step[A any](name, label string, run func(context.Context, *Job, A) error, options ...Option) *Part {
	return newPart(KindStep, name, label, run, options)
}

// Chooser declares a function that names the user or group who gets a task. It may only read.
func Chooser[A any](name, label string, choose func(context.Context, *Job, A) (string, error), options ...Option) *Part {
	return newPart(KindChooser, name, label, func(ctx context.Context, job *Job, args A) (err error) {
		job.result.Assignee, err = choose(ctx, job, args)
		return err
	}, options)
}

// Rule declares a function that decides whether a branch is taken. It may only read.
func Rule[A any](name, label string, holds func(context.Context, *Job, A) (bool, error), options ...Option) *Part {
	return newPart(KindRule, name, label, func(ctx context.Context, job *Job, args A) (err error) {
		job.result.Holds, err = holds(ctx, job, args)
		return err
	}, options)
}

// Check declares a rule that also gives a message for people, such as what is missing from the page.
func Check[A any](name, label string, check func(context.Context, *Job, A) (ok bool, message string, err error), options ...Option) *Part {
	return newPart(KindRule, name, label, func(ctx context.Context, job *Job, args A) (err error) {
		job.result.Holds, job.result.Comment, err = check(ctx, job, args)
		return err
	}, options)
}

func newPart[A any](kind Kind, name, label string, run func(context.Context, *Job, A) error, options []Option) *Part {
	schema, err := schemaOf(reflect.TypeFor[A]())
	if err != nil {
		panic(fmt.Sprintf("sdk: the arguments of the %s %s: %v", kind, name, err))
	}
	part := &Part{
		info:  Info{Kind: kind, Name: name, Label: label, Args: schema.describe()},
		check: schema.check,
		run: func(ctx context.Context, job *Job) error {
			var args A
			if err := schema.read(&args, job.call.Args); err != nil {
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

// Info describes the part.
func (p *Part) Info() Info { return p.info }

// CheckArgs reports what is wrong with the arguments that a model gives the part.
func (p *Part) CheckArgs(_ context.Context, args JSON) (err error) {
	defer recoverTo(&err)
	return p.check(args)
}

// Run makes one attempt in this process, within the part's timeout.
func (p *Part) Run(ctx context.Context, call *Call, host Host) (Result, error) {
	if p.info.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, p.info.Timeout)
		defer cancel()
	}
	return p.attempt(ctx, call, host)
}

func (p *Part) attempt(ctx context.Context, call *Call, host Host) (_ Result, err error) {
	defer recoverTo(&err)
	job := &Job{kind: p.info.Kind, call: call, host: host}
	if err := p.run(ctx, job); err != nil {
		return Result{}, err
	}
	if job.failure != nil {
		return Result{}, job.failure
	}
	if job.kind == KindChooser && job.result.Assignee == "" {
		return Result{}, Permanent(errors.New("the chooser named nobody"))
	}
	return job.result, nil
}

func recoverTo(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
	}
}
