package model

import (
	_ "embed"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"github.com/wftui/wftui/core/internal/worker"
)

//go:embed script_globals.js
var globalsSource string

var (
	globalsProgram = sync.OnceValue(func() *goja.Program { return goja.MustCompile("globals", globalsSource, true) })
	checkProgram   = sync.OnceValue(func() *goja.Program { return goja.MustCompile("check", "check()", true) })
)

// holds runs the script in a runtime of its own, so that no run sees what another left behind.
func (s *compiledScript) holds(in inputs, lookup worker.Lookup) (bool, error) {
	value, err := s.run(in, lookup)
	if err != nil {
		return false, fmt.Errorf("the script failed: %w", err)
	}
	if _, isObject := value.(*goja.Object); isObject {
		return false, errors.New("the script gives an object, which is neither true nor false")
	}
	holds, err := toBool(value.Export())
	if err != nil {
		return false, fmt.Errorf("the script %w", err)
	}
	return holds, nil
}

func (s *compiledScript) run(in inputs, lookup worker.Lookup) (goja.Value, error) {
	runtime := goja.New()
	runtime.SetMaxCallStackSize(maxCallDepth)
	runtime.SetParserOptions(parser.WithDisableSourceMaps)
	runtime.SetTimeSource(func() time.Time { return in.Now })
	if err := s.defineGlobals(runtime, in, lookup); err != nil {
		return nil, err
	}
	toText, _ := goja.AssertFunction(runtime.Get("String")) // before the script can replace it
	value, err := runtime.RunProgram(s.program)
	if err == nil && s.hasCheck {
		value, err = runtime.RunProgram(checkProgram())
	}
	return value, describeFailure(err, toText)
}

// describeFailure puts goja's error into the words of a script's author.
func describeFailure(err error, toText goja.Callable) error {
	if _, overflow := errors.AsType[*goja.StackOverflowError](err); overflow {
		return fmt.Errorf("its calls nest more than %d deep", maxCallDepth)
	}
	if interruption, interrupted := errors.AsType[*goja.InterruptedError](err); interrupted {
		return fmt.Errorf("%.300s", interruption.Value())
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

func (s *compiledScript) defineGlobals(runtime *goja.Runtime, in inputs, lookup worker.Lookup) error {
	stop := func(why string) { runtime.Interrupt(why) } // unlike an exception, the script cannot catch this
	nodes := map[string]string{}
	readNode := func(path string) string {
		if _, known := nodes[path]; !known {
			if len(nodes) == maxScriptReads {
				stop(fmt.Sprintf("it reads more than %d nodes", maxScriptReads))
				return "null"
			}
			nodes[path] = lookup(path)
		}
		return nodes[path]
	}
	function, err := runtime.RunProgram(globalsProgram())
	if err != nil {
		return err
	}
	define, _ := goja.AssertFunction(function)
	_, err = define(goja.Undefined(), runtime.ToValue(map[string]any{
		"payload":     in.Payload,
		"initiator":   in.Initiator,
		"readVars":    func() string { return lookup(varsKey) },
		"readProps":   func() string { return lookup(propsKey) },
		"readNode":    readNode,
		"isOfType":    func(path, name string) bool { return readNode(typeKey+name+" "+path) == "true" },
		"unsupported": stop,
		"isAEM":       s.hasCheck,
	}))
	return err
}
