package model

import (
	_ "embed"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
)

// Scripts run inside the commit loop, so their cost is bounded.
const (
	maxCallDepth  = 200
	maxScriptTime = 100 * time.Millisecond
)

//go:embed script_globals.js
var globalsSource string

var (
	globalsProgram = sync.OnceValue(func() *goja.Program { return goja.MustCompile("globals", globalsSource, true) })
	checkProgram   = sync.OnceValue(func() *goja.Program { return goja.MustCompile("check", "check()", true) })
)

func (s *Script) holds(scope *Scope) (bool, error) {
	result, err := s.run(scope)
	switch {
	case err != nil:
		return false, fault.Invalid.New("the script failed: %v", err)
	case goja.IsNull(result) || goja.IsUndefined(result):
		return false, nil
	}
	// Showing an object would run more of the script's code.
	if _, isObject := result.(*goja.Object); isObject {
		return false, fault.Invalid.New("the script gives an object, which is neither true nor false")
	}
	holds, isBool := result.Export().(bool)
	if !isBool {
		return false, fault.Invalid.New("the script gives %s, which is neither true nor false", show(result.Export()))
	}
	return holds, nil
}

func (s *Script) run(scope *Scope) (goja.Value, error) {
	runtime := goja.New()
	runtime.SetMaxCallStackSize(maxCallDepth)
	runtime.SetParserOptions(parser.WithDisableSourceMaps)
	runtime.SetTimeSource(func() time.Time { return scope.Now })
	if err := s.defineGlobals(runtime, scope); err != nil {
		return nil, err
	}
	finished := make(chan struct{})
	defer close(finished)
	go interruptWhenOverdue(runtime, finished)

	toText, _ := goja.AssertFunction(runtime.Get("String"))
	result, err := runtime.RunProgram(s.program)
	if err == nil && s.hasCheck {
		result, err = runtime.RunProgram(checkProgram())
	}
	return result, explain(err, toText)
}

// explain puts a failure into words. A thrown value can have a toString of its own, which must run
// while the script's limits still hold.
func explain(err error, toText goja.Callable) error {
	if _, overflow := errors.AsType[*goja.StackOverflowError](err); overflow {
		return fmt.Errorf("its calls nest more than %d deep", maxCallDepth)
	}
	if _, overdue := errors.AsType[*goja.InterruptedError](err); overdue {
		return fmt.Errorf("it ran for more than %v", maxScriptTime)
	}
	thrown, ok := errors.AsType[*goja.Exception](err)
	if !ok {
		return err
	}
	message, err := toText(goja.Undefined(), thrown.Value())
	if err != nil {
		return errors.New("it threw a value that cannot be shown")
	}
	return fmt.Errorf("%.300s", message.String())
}

// interruptWhenOverdue counts ticks, not elapsed time: a pause of the whole process is then one
// tick, and does not fail a sound script.
func interruptWhenOverdue(runtime *goja.Runtime, finished <-chan struct{}) {
	const ticks = 20
	ticker := time.NewTicker(maxScriptTime / ticks)
	defer ticker.Stop()
	for range ticks {
		select {
		case <-finished:
			return
		case <-ticker.C:
		}
	}
	runtime.Interrupt(nil)
}

// defineGlobals hands over JSON only, so that a script can reach no Go value.
func (s *Script) defineGlobals(runtime *goja.Runtime, scope *Scope) error {
	encode := func(values data.Map) (string, error) {
		encoded, err := data.Of(values)
		return string(encoded), err
	}
	readNode := func(path string) (string, error) {
		n := scope.node(path)
		if n == nil {
			return "null", nil
		}
		return encode(data.Map{content.PrimaryTypeProp: data.Text(n.Type)}.With(n.Props.JSON()))
	}
	function, err := runtime.RunProgram(globalsProgram())
	if err != nil {
		return err
	}
	define, _ := goja.AssertFunction(function)
	_, err = define(goja.Undefined(), runtime.ToValue(map[string]any{
		"payload":   scope.Payload,
		"initiator": scope.Initiator,
		"readVars":  func() (string, error) { return encode(scope.Variables) },
		"readProps": func() (string, error) { return encode(scope.props().JSON()) },
		"readNode":  readNode,
		"isAEM":     s.hasCheck,
	}))
	return err
}
