// Package example is a small plugin with two steps, a chooser and a rule.
package example

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/wftui/wftui/plugins/sdk"
)

// The plugin's identity.
const (
	Name    = "example"
	Version = "1.0.0"
)

// The plugin's parts.
var (
	AutoTag      = sdk.Step("auto-tag", "Tag pages by their title", autoTag)
	ContentOwner = sdk.Chooser("content-owner", "Route to the page's reviewer", contentOwner)
	PublishReady = sdk.Check("publish-ready", "Title, description and image are set", publishReady)
	Watermark    = sdk.Step("watermark", "Add a watermarked rendition", watermark)
)

// Parts returns all the plugin's parts.
func Parts() []*sdk.Part { return []*sdk.Part{AutoTag, ContentOwner, PublishReady, Watermark} }

// Serve runs the plugin.
func Serve() { sdk.Serve(Name, Version, Parts()...) }

type tagArgs struct {
	Namespace string `arg:"namespace,whole" default:"myproject:" help:"Put before content-type/news"`
}

func autoTag(_ context.Context, job *sdk.Job, args tagArgs) error {
	props, err := job.Props()
	if err != nil {
		return err
	}
	tag, tags := args.Namespace+"content-type/news", props["cq:tags"].Items
	if strings.Contains(strings.ToLower(props["jcr:title"].Text()), "news") && !slices.Contains(tags, tag) {
		job.SetProp("cq:tags", slices.Concat(tags, []string{tag}))
		job.Comment("Tagged " + tag)
	}
	return nil
}

func contentOwner(_ context.Context, job *sdk.Job, _ sdk.NoArgs) (string, error) {
	props, err := job.Props()
	return cmp.Or(strings.TrimSpace(props["reviewer"].Text()), "content-authors"), err
}

func publishReady(_ context.Context, job *sdk.Job, _ sdk.NoArgs) (ok bool, message string, err error) {
	props, err := job.Props()
	isSet := func(name string) bool { return strings.TrimSpace(props[name].Text()) != "" }
	missing := slices.DeleteFunc([]string{"jcr:title", "jcr:description", "featuredImage"}, isSet)
	if len(missing) > 0 {
		return false, "Not set: " + strings.Join(missing, ", "), err
	}
	return true, "", err
}
