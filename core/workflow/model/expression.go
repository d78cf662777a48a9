package model

import (
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/vm"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
)

// Expressions run inside the commit loop, so their cost is bounded.
const (
	maxExpressionNodes  = 2000
	maxExpressionMemory = 1 << 20 // list items and bytes of text
	maxIterations       = 100_000
)

// Expression is compiled expr code. It is safe for concurrent use.
type Expression struct {
	Source string

	program             *vm.Program
	usesVars, usesProps bool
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

func (e *Expression) evaluate(scope *Scope) (any, error) {
	iterations := 0
	env := environment{
		Payload:   scope.Payload,
		Initiator: scope.Initiator,
		Now:       func() time.Time { return scope.Now },
		Iterate: func() (bool, error) {
			if iterations++; iterations > maxIterations {
				return false, fmt.Errorf("more than %d iterations", maxIterations)
			}
			return true, nil
		},
	}
	if e.usesVars {
		env.Vars = scope.Variables.Native()
	}
	if e.usesProps {
		env.Props = scope.props().Native()
	}
	machine := vm.VM{MemoryBudget: maxExpressionMemory}
	result, err := machine.Run(e.program, env)
	if err != nil {
		return nil, e.errorf("failed: %s", withoutSnippet(err))
	}
	return result, nil
}

// Bool evaluates a condition. Nil, as from a missing variable, is false.
func (e *Expression) Bool(scope *Scope) (bool, error) {
	result, err := e.evaluate(scope)
	holds, isBool := result.(bool)
	if result != nil && !isBool {
		return false, e.errorf("gives %s, which is neither true nor false", show(result))
	}
	return holds, err
}

// Time evaluates to a time, to a date as text (in UTC unless it says otherwise), or to
// milliseconds since 1970.
func (e *Expression) Time(scope *Scope) (time.Time, error) {
	result, err := e.evaluate(scope)
	if err != nil {
		return time.Time{}, err
	}
	if written, isText := result.(string); isText {
		if result, err = parseInstant(written); err != nil {
			return time.Time{}, e.errorf("gives no time: %v", err)
		}
	}
	const lastMillisecond = 253402300799999 // of the year 9999
	switch value := reflect.ValueOf(result); {
	case result == nil:
		return time.Time{}, e.errorf("gives no time, because it is not set")
	case value.Type() == reflect.TypeFor[time.Time]():
		return result.(time.Time), nil
	case value.Type() != reflect.TypeFor[time.Duration]() && (value.CanInt() || value.CanFloat()):
		if ms := value.Convert(reflect.TypeFor[float64]()).Float(); ms >= 0 && ms <= lastMillisecond {
			return time.UnixMilli(int64(ms)).UTC(), nil
		}
	}
	return time.Time{}, e.errorf("gives %s, which is not a time", show(result))
}

// parseInstant reads a date, or the milliseconds that `--var k=v` passes as text.
func parseInstant(written string) (any, error) {
	const shortestMilliseconds = 12 // fewer digits are more likely a year, a date or seconds
	if number, ok := parseNumber(written); ok && len(written) >= shortestMilliseconds {
		return number.Native(), nil
	}
	return text.ParseTime(written, time.UTC)
}

func (e *Expression) json(scope *Scope) (data.Value, error) {
	result, err := e.evaluate(scope)
	if err != nil {
		return nil, err
	}
	if d, isDuration := result.(time.Duration); isDuration {
		result = text.FormatDuration(d)
	}
	value, err := data.Of(result)
	if err != nil {
		return nil, e.errorf("gives %s, which JSON cannot hold", show(result))
	}
	return value, nil
}

func (e *Expression) errorf(format string, args ...any) error {
	return fault.Invalid.New("the expression `%s` %s", oneLine(e.Source), fmt.Sprintf(format, args...))
}

func show(result any) string {
	if s, isText := result.(string); isText {
		return fmt.Sprintf("the text %.60q", s)
	}
	return fmt.Sprintf("%.60s", fmt.Sprint(result))
}

// withoutSnippet drops the lines that expr adds to point at the code.
func withoutSnippet(err error) string {
	if located, ok := errors.AsType[*file.Error](err); ok {
		return located.Message
	}
	return err.Error()
}
