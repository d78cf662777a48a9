// Package builtin holds the steps and choosers that every workspace has. They are written against
// the SDK like a plugin's, and run inside the engine's process.
package builtin

import (
	"context"

	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/inprocess"
	"github.com/wftui/wftui/plugins/sdk"
)

// Parts returns the built-in handlers.
func Parts() []step.Handler { return inprocess.Handlers(Declared()...) }

// Declared returns the same parts as the SDK knows them.
func Declared() []*sdk.Part {
	return []*sdk.Part{
		sdk.Step("noop", "Do nothing", noop),
		sdk.Step("set", "Set properties of the payload", set),
		sdk.Step("replace", "Replace text throughout the payload", replace),
		sdk.Step("move", "Move the payload", move),
		sdk.Step("set-variables", "Set variables of the instance", setVariables),
		sdk.Step("require", "Fail unless an expression holds", require),
		sdk.Step("activate", "Publish the payload", activate),
		sdk.Step("deactivate", "Withdraw the payload from publication", deactivate),
		sdk.Step("version", "Keep the payload's present revision", version),
		sdk.Step("delete", "Delete the payload", onPayload[sdk.NoArgs]((*sdk.Job).Remove)),
		sdk.Step("language-copy", "Make or update the payload's copy in another language", languageCopy),
		sdk.Step("http", "Send an HTTP request", sendHTTP, sdk.Outside(), sdk.Timeout(longestRequest), sdk.Concurrency(32)),
		sdk.Step("email", "Send an email", email),
		sdk.Chooser("initiator", "Route to whoever started the workflow", initiator),
	}
}

func noop(context.Context, *sdk.Job, sdk.JSON) error { return nil }

func initiator(_ context.Context, job *sdk.Job, _ sdk.NoArgs) (string, error) {
	return job.Initiator(), nil
}

func setVariables(_ context.Context, job *sdk.Job, variables sdk.Map) error {
	for name, value := range variables {
		job.SetVar(name, value)
	}
	return nil
}

type emailArgs struct {
	To      []string `arg:"to,required" help:"Users, groups or addresses"`
	Cc      []string `arg:"cc" help:"Users, groups or addresses"`
	Subject string   `arg:"subject,required"`
	Body    string   `arg:"body" help:"Plain text"`
}

func email(_ context.Context, job *sdk.Job, args emailArgs) error {
	job.Send(sdk.Mail{To: args.To, Cc: args.Cc, Subject: args.Subject, Text: args.Body})
	return nil
}
