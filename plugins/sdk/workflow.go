package sdk

import "fmt"

// Var returns one of the instance's variables, which is null if it is not set.
func (j *Job) Var(name string) JSON {
	if value, set := j.result.Variables[name]; set {
		return value
	}
	return j.call.Variables[name]
}

// Vars returns all the instance's variables. Do not change the map.
func (j *Job) Vars() Map { return j.call.Variables.With(j.result.Variables) }

// SetVar sets a variable to any value that encodes as JSON.
func (j *Job) SetVar(name string, value any) {
	encoded := j.encode(name, value)
	if !j.mayWrite() {
		return
	}
	if j.result.Variables == nil {
		j.result.Variables = Map{}
	}
	j.result.Variables[name] = encoded
}

func (j *Job) encode(variable string, value any) JSON {
	encoded, err := jsonOf(value)
	if err != nil {
		j.fail(Permanent(fmt.Errorf("variable %s: %w", variable, err)))
	}
	return encoded
}

// Route picks a branch of the `or` that follows the step.
func (j *Job) Route(route string) {
	if j.mayWrite() {
		j.result.Route = route
	}
}

// Start starts another workflow when this step commits, and so exactly once.
func (j *Job) Start(model, payload string, variables map[string]any) {
	start := Start{Model: model, Payload: payload, Variables: make(Map, len(variables))}
	for name, value := range variables {
		start.Variables[name] = j.encode(name, value)
	}
	if j.mayWrite() {
		j.result.Starts = append(j.result.Starts, start)
	}
}

// Terminate aborts the step's own instance once the step returns nil. Its other writes still commit.
func (j *Job) Terminate(reason string) {
	if j.mayWrite() {
		j.result.Terminate, j.result.Comment = true, reason
	}
}

// Send queues a mail when this step commits, and so exactly once.
func (j *Job) Send(mail Mail) {
	if j.mayWrite() {
		j.result.Mails = append(j.result.Mails, mail)
	}
}

// Comment sets the remark that the instance's history shows for this step.
func (j *Job) Comment(remark string) { j.result.Comment = remark }

// Done reports that an external step's job has finished, so that no callback is awaited.
func (j *Job) Done() { j.result.Done = true }
