package builtin

import (
	"context"
	"errors"
	"fmt"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/plugins/internal/convert"
	"github.com/wftui/wftui/plugins/sdk"
)

type requireArgs struct {
	When    string `arg:"when,required,whole" help:"The expression that must hold"`
	Message string `arg:"message" help:"The failure's text"`
}

func (a requireArgs) Validate() error {
	_, err := model.CompileExpression(a.When)
	return err
}

func require(_ context.Context, sdkJob *sdk.Job, args requireArgs) error {
	job := convert.Job{Job: sdkJob}
	expression, err := model.CompileExpression(args.When)
	if err != nil {
		return sdk.Permanent(err)
	}
	var unread error
	holds, err := expression.Bool(&model.Scope{
		Variables: job.Vars(), Payload: job.Payload(), Initiator: job.Initiator(), Now: job.Now(),
		Node: func(string) (payload *content.Node) { // an expression reads no other node
			payload, unread = job.PayloadNode()
			return payload
		},
	})
	switch {
	case holds:
		return nil
	case unread != nil:
		return unread
	case err != nil:
		return sdk.Permanent(err)
	case args.Message != "":
		return sdk.Permanent(errors.New(args.Message))
	}
	return sdk.Permanent(fmt.Errorf("the requirement does not hold: %s", args.When))
}
