package model

import (
	"errors"
	"fmt"
	"time"

	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/vm"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
)

// Limits on an expression, besides those of a worker process.
const (
	maxExpressionNodes  = 2000
	maxExpressionMemory = 1 << 20 // list items and bytes of text
	maxIterations       = 100_000
)

// Expression is compiled expr code. It is safe for concurrent use.
type Expression struct {
	Source string

	program     *vm.Program
	cost        costModel
	vars, props usage
}

// environment holds the names that an expression sees.
type environment struct {
	Vars      map[string]any       `expr:"vars"`
	Props     map[string]any       `expr:"props"`
	Payload   string               `expr:"payload"`
	Initiator string               `expr:"initiator"`
	Now       func() time.Time     `expr:"now"`
	Iterate   func() (bool, error) `expr:"$iterate"` // see rewriter
}

// Bool evaluates a condition. Nil, as from a missing variable, is false.
func (e *Expression) Bool(scope *Scope) (bool, error) {
	r, err := e.evaluate(scope, wantBool)
	return r.Bool, err
}

// Time evaluates to a time, to a date as text (in UTC unless it says otherwise), or to
// milliseconds since 1970.
func (e *Expression) Time(scope *Scope) (time.Time, error) {
	r, err := e.evaluate(scope, wantTime)
	return r.Time, err
}

func (e *Expression) json(scope *Scope) (data.Value, error) {
	r, err := e.evaluate(scope, wantJSON)
	return r.JSON, err
}

// evaluate runs the expression here if it is certain to be quick, and otherwise in a worker process.
func (e *Expression) evaluate(scope *Scope, want resultType) (result, error) {
	in := e.inputs(scope)
	cost := e.cost.estimate(e.inputSize(in))
	if cost <= maxInlineCost && scope.Budget.spend(cost) {
		return e.run(in, want)
	}
	if scope.Budget != nil {
		return result{}, ErrNeedsCall
	}
	in.Vars, in.Props = pick(e.vars, in.Vars), pick(e.props, in.Props)
	return runInWorker(e.name(), job{Task: runExpression, Source: e.Source, Inputs: in, Want: want}, nil)
}

func (e *Expression) run(in inputs, want resultType) (result, error) {
	iterations := 0
	env := environment{
		Vars:      decode(e.vars, in.Vars),
		Props:     decode(e.props, in.Props),
		Payload:   in.Payload,
		Initiator: in.Initiator,
		Now:       func() time.Time { return in.Now },
		Iterate: func() (bool, error) {
			iterations++
			if iterations > maxIterations {
				return false, fmt.Errorf("more than %d iterations", maxIterations)
			}
			return true, nil
		},
	}
	machine := vm.VM{MemoryBudget: maxExpressionMemory}
	value, err := machine.Run(e.program, env)
	if err != nil {
		return result{}, e.errorf("failed: %.300s", withoutSnippet(err))
	}
	r, err := want.convert(value)
	if err != nil {
		return result{}, e.errorf("%.300s", err.Error())
	}
	return r, nil
}

// name is what error messages call the expression.
func (e *Expression) name() string { return fmt.Sprintf("the expression `%.300s`", oneLine(e.Source)) }

func (e *Expression) errorf(format string, args ...any) error {
	return fault.Invalid.New("%s %s", e.name(), fmt.Sprintf(format, args...))
}

// withoutSnippet drops the lines that expr adds to point at the code.
func withoutSnippet(err error) string {
	if located, ok := errors.AsType[*file.Error](err); ok {
		return located.Message
	}
	return err.Error()
}
