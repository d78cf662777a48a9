package sdk

import (
	"fmt"
	"time"
)

// Job is one attempt at a part. Use it from one goroutine at a time, and only until the part returns.
//
// Methods that write return no error. They are buffered, later reads see them, and the first one
// that is wrong fails the attempt, so that nothing is written.
type Job struct {
	kind   Kind
	call   *Call
	host   Host
	result Result

	failure  error  // of the first write that was wrong
	staged   bool   // the host has been sent edits
	propsDir string // the node that holds the payload's properties, once known
}

// Payload returns what the workflow is about: a content path, or a URL.
func (j *Job) Payload() string { return j.call.Payload }

// Initiator returns the user who started the workflow.
func (j *Job) Initiator() string { return j.call.Initiator }

// Instance returns the id of the workflow instance, or 0 if the part runs without one.
func (j *Job) Instance() uint64 { return j.call.Instance }

// Model returns the id of the workflow's model.
func (j *Job) Model() string { return j.call.Model }

// Step returns the id of the model's step.
func (j *Job) Step() string { return j.call.Step }

// Now returns the engine's time at the start of the attempt. Tests can set it.
func (j *Job) Now() time.Time { return j.call.Now }

// Attempt counts from 1.
func (j *Job) Attempt() int { return j.call.Attempt }

// Key is an idempotency key: the same for every attempt at this visit to the step.
func (j *Job) Key() string { return j.call.Key }

// CallbackToken returns the token that ends an external step, or "" for any other step.
func (j *Job) CallbackToken() string { return j.call.CallbackToken }

// CallbackURL returns the address to POST to in order to end an external step. It is "" unless the
// server listens for HTTP.
func (j *Job) CallbackURL() string { return j.call.CallbackURL }

// Polling reports that an earlier call started this external step's job, and that this one should
// only ask how it is going. Call Done if it has finished.
func (j *Job) Polling() bool { return j.call.Polling }

// Setting returns one of the plugin's settings or secrets from wftui.yaml, or "" if it is not set.
func (j *Job) Setting(name string) string { return j.host.Setting(name) }

// Progress tells people who watch the instance how far the step is, from 0 to 1.
func (j *Job) Progress(done float64, message string) { j.host.Progress(done, message) }

// fail keeps the first error, and reports whether there was one.
func (j *Job) fail(err error) bool {
	if j.failure == nil {
		j.failure = err
	}
	return err != nil
}

// mayWrite fails the attempt of a chooser or a rule.
func (j *Job) mayWrite() bool {
	if j.kind != KindStep {
		j.fail(Permanent(fmt.Errorf("a %s may only read; make the change in a step", j.kind)))
	}
	return j.failure == nil
}
