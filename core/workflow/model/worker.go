package model

import (
	"fmt"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/internal/worker"
)

// workers run scripts, and the expressions that may be slow.
var workers = worker.NewPool[job, reply]("wftui-worker")

func init() { workers.ServeIfChild(doJob) }

// Workers is how many scripts and slow expressions can run at once.
func Workers() int { return workers.Size() }

// task is what a worker process does with a job's source.
type task uint8

const (
	checkScript task = iota
	runScript
	runExpression
)

type job struct {
	Task   task
	Source string
	Inputs inputs
	Want   resultType
}

type reply struct {
	Result  result
	Failure string // the code's own fault, as a whole message
}

// runInWorker fails with fault.Invalid if the code is at fault. After any other error, another attempt may succeed.
func runInWorker(what string, j job, lookup worker.Lookup) (result, error) {
	answer, err := workers.Run(j, lookup)
	switch {
	case worker.IsOverrun(err):
		return result{}, fault.Invalid.New("%s failed: %v", what, err)
	case err != nil:
		return result{}, fmt.Errorf("%s could not be run: %w", what, err)
	case answer.Failure != "":
		return result{}, fault.Invalid.New("%s", answer.Failure)
	default:
		return answer.Result, nil
	}
}

// doJob and the rest of this file run in a worker process, one job at a time.
func doJob(j job, lookup worker.Lookup) (answer reply) {
	defer func() {
		if cause := recover(); cause != nil {
			answer = reply{Failure: fmt.Sprintf("the code could not be evaluated: %.300v", cause)}
		}
	}()
	r, err := j.do(lookup)
	if err != nil {
		return reply{Failure: err.Error()}
	}
	return reply{Result: r}
}

var (
	compiledScripts     = compileCache[*compiledScript]{}
	compiledExpressions = compileCache[*Expression]{}
)

func (j job) do(lookup worker.Lookup) (result, error) {
	if j.Task == runExpression {
		e, err := compiledExpressions.get(j.Source, CompileExpression)
		if err != nil {
			return result{}, err
		}
		return e.run(j.Inputs, j.Want)
	}
	script, err := compiledScripts.get(j.Source, compileScript)
	if err != nil || j.Task == checkScript {
		return result{}, err
	}
	holds, err := script.holds(j.Inputs, lookup)
	return result{Bool: holds}, err
}

// compileCache keeps a few programs by their source, since a bulk run asks for the same ones again and again.
type compileCache[Program any] map[string]Program

func (c compileCache[Program]) get(source string, compile func(string) (Program, error)) (Program, error) {
	const capacity = 16 // what is kept counts towards each job's memory
	if program, found := c[source]; found {
		return program, nil
	}
	program, err := compile(source)
	if err != nil {
		return program, err
	}
	if len(c) == capacity {
		clear(c)
	}
	c[source] = program
	return program, nil
}
