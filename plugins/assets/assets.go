// Package assets is the plugin that gives images and documents their metadata, renditions,
// sub-assets and searchable text. The wftui binary serves it in a process of its own, so that a bad
// file cannot take the engine down. docs/assets.md is the manual.
package assets

import (
	"context"
	"runtime"
	"time"

	"github.com/wftui/wftui/plugins/internal/convert"
	"github.com/wftui/wftui/plugins/sdk"
)

// The plugin's identity.
const (
	Name    = "assets"
	Version = "1.0.0"
)

// Parts returns the plugin's steps.
func Parts() []*sdk.Part {
	return []*sdk.Part{
		assetStep("dam-reset", "Remove what came from an asset's earlier original", reset),
		assetStep("dam-metadata", "Read an asset's metadata from its original", extractMetadata),
		assetStep("dam-renditions", "Make an asset's renditions", makeRenditions),
		assetStep("dam-subassets", "Split a PDF into pages, or a presentation into text and images", makeSubassets),
		assetStep("dam-text", "Make a document's text searchable", extractText),
		assetStep("dam-writeback", "Write edited metadata into a JPEG or PNG", writeBack),
		assetStep("dam-word-to-page", "Turn a Word document into a page", wordToPage),
		assetStep("dam-profile-steps", "List the steps of an asset's processing profile", listProfileSteps),
		assetStep("dam-profile-workflow", "Start the workflow of an asset's processing profile", startProfileWorkflow),
	}
}

// Serve runs the plugin.
func Serve() { sdk.Serve(Name, Version, Parts()...) }

// assetStep declares a step on the payload's original. Few run at once, since each may hold a whole image.
func assetStep[A any](name, label string, run func(context.Context, *asset, A) error) *sdk.Part {
	return sdk.Step(name, label, func(ctx context.Context, job *sdk.Job, args A) error {
		a, err := openAsset(convert.Job{Job: job})
		if a == nil {
			return err
		}
		return run(ctx, a, args)
	}, sdk.Timeout(5*time.Minute), sdk.Concurrency(min(4, runtime.NumCPU())))
}
