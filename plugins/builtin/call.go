package builtin

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/inprocess"
	"github.com/wftui/wftui/plugins/sdk"
)

const callStepsName = "call-steps"

type callArgs struct {
	Steps []string `arg:"steps" help:"Each a step's name, and after a space its args"`
}

// CallSteps returns the step that runs other steps, which a model need not know in advance.
// What they do commits together.
func CallSteps(lookup func(step.Kind, string) (step.Handler, bool)) step.Handler {
	return caller{declareCall(new(callArgs)), lookup}
}

// declareCall returns a part that only reads its arguments. The SDK does not let a part call another.
func declareCall(into *callArgs) step.Handler {
	return inprocess.Handler(sdk.Step(callStepsName, "Run the named steps in turn", func(_ context.Context, _ *sdk.Job, args callArgs) error {
		*into = args
		return nil
	}, sdk.Outside()))
}

type caller struct {
	step.Handler
	lookup func(step.Kind, string) (step.Handler, bool)
}

func parseEntry(entry string) step.InnerCall {
	name, written, hasArgs := strings.Cut(strings.TrimSpace(entry), " ")
	if !hasArgs {
		return step.InnerCall{Name: name}
	}
	return step.InnerCall{Name: name, Args: data.Text(written)}
}

// Calls implements step.Caller.
func (caller) Calls(written data.Value) (calls []step.InnerCall) {
	var args callArgs
	_, _ = declareCall(&args).Run(context.Background(), &step.Call{Args: written}, nil) // arguments that cannot be read name nothing
	for _, entry := range args.Steps {
		if !strings.Contains(entry, "${") {
			calls = append(calls, parseEntry(entry))
		}
	}
	return calls
}

func (c caller) Run(ctx context.Context, call *step.Call, host step.Host) (all step.Result, err error) {
	var args callArgs
	if _, err := declareCall(&args).Run(ctx, call, host); err != nil {
		return all, err
	}
	var comments []string
	for i, entry := range args.Steps {
		listed, inner := parseEntry(entry), *call
		name := listed.Name
		inner.Args, inner.Variables, inner.Key = listed.Args, call.Variables.With(all.Variables), fmt.Sprintf("%s-%d", call.Key, i+1)
		result, err := c.runOne(ctx, name, &inner, host)
		if err != nil {
			return step.Result{}, fmt.Errorf("%.200s: %w", name, err)
		}
		all.Variables = all.Variables.With(result.Variables)
		all.Starts, all.Mails = append(all.Starts, result.Starts...), append(all.Mails, result.Mails...)
		if result.Comment != "" {
			comments = append(comments, result.Comment)
		}
		if all.Terminate = result.Terminate; all.Terminate {
			break
		}
	}
	all.Comment = strings.Join(comments, "; ")
	return all, nil
}

// runOne stages a step's edits, so that the next one sees them.
func (c caller) runOne(ctx context.Context, name string, call *step.Call, host step.Host) (step.Result, error) {
	handler, found := c.lookup(step.KindStep, name)
	if !found || name == callStepsName {
		return step.Result{}, step.Permanent(errors.New("no step of that name is installed"))
	}
	// Hiding Rewind keeps one step's second try from dropping the edits of those before it.
	result, err := handler.Run(ctx, call, struct{ step.Host }{host})
	if err == nil && len(result.Edits) > 0 {
		err = host.Stage(result.Edits)
	}
	return result, err
}
