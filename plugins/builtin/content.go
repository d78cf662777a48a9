package builtin

import (
	"context"
	"strings"

	"github.com/wftui/wftui/plugins/sdk"
)

type activateArgs struct {
	Assets bool `arg:"assets" help:"Also publish the assets that the payload refers to, as they were reviewed"`
}

func activate(_ context.Context, job *sdk.Job, args activateArgs) error {
	if job.IsRelease() { // which always takes its assets along
		job.Activate(job.Payload())
		return nil
	}
	path, err := job.Path()
	switch {
	case err != nil:
	case args.Assets:
		job.ActivateWithAssets(path)
	default:
		job.Activate(path)
	}
	return err
}

// onPayload makes a step that does one thing to a payload that exists.
func onPayload[A any](act func(job *sdk.Job, path string)) func(context.Context, *sdk.Job, A) error {
	return func(_ context.Context, job *sdk.Job, _ A) error {
		path, err := job.Path()
		if err == nil {
			act(job, path)
		}
		return err
	}
}

// deactivate does without the payload's node, since a publication outlives it.
func deactivate(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
	if !strings.HasPrefix(job.Payload(), "/") && !job.IsRelease() {
		_, notContent := job.Path()
		return notContent
	}
	job.Deactivate(job.Payload())
	return nil
}

type versionArgs struct {
	Label string `arg:"label,whole" help:"Names the version"`
}

func version(_ context.Context, job *sdk.Job, args versionArgs) error {
	path, err := job.Path()
	if err == nil {
		job.Version(path, args.Label)
	}
	return err
}
