package assets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"strconv"
	"strings"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/plugins/assets/media"
	"github.com/wftui/wftui/plugins/assets/picture"
	"github.com/wftui/wftui/plugins/internal/convert"
	"github.com/wftui/wftui/plugins/sdk"
)

const (
	profileProp = "processingProfile" // on a folder or its jcr:content
	noProfile   = "none"

	maxProfileRenditions = 20
	maxRenditionSide     = 10_000
)

// profile is what a folder adds to the processing of the assets below it.
type profile struct {
	renditions []picture.Spec
	steps      []string
	workflow   string
}

func listProfileSteps(_ context.Context, a *asset, _ sdk.NoArgs) error {
	p, err := a.profile()
	a.job.SetVar("profileSteps", append([]string{}, p.steps...))
	return err
}

func startProfileWorkflow(_ context.Context, a *asset, _ sdk.NoArgs) error {
	p, err := a.profile()
	if p.workflow != "" {
		a.job.Start(p.workflow, a.path, nil)
	}
	return err
}

// profile returns that of the nearest folder that names one.
func (a *asset) profile() (profile, error) {
	for at := content.Parent(a.path); content.Within(at, content.AssetRoot) && !a.isSubasset(); at = content.Parent(at) {
		folder, err := a.job.Node(at)
		if err != nil || folder == nil {
			return profile{}, err
		}
		switch name := cmp.Or(folder.Body().Props[profileProp].Text(), folder.Props[profileProp].Text()); name {
		case "":
		case noProfile:
			return profile{}, nil
		default:
			return readProfile(a.job, name, at)
		}
	}
	return profile{}, nil
}

// readProfile looks only below content.ProfileRoot. A profile runs steps and workflows with the
// service user's rights, so those who may write to a folder must not be able to define one.
func readProfile(job convert.Job, name, folder string) (p profile, err error) {
	at := content.Join(content.ProfileRoot, strings.TrimPrefix(name, content.ProfileRoot+"/"))
	var node *content.Node
	if !strings.Contains(at, "//") {
		if node, err = job.Node(at); err != nil {
			return p, err
		}
	}
	if node == nil {
		return p, sdk.Permanent(fmt.Errorf("%s names the processing profile %.200q, but there is none of that name in %s", folder, name, content.ProfileRoot))
	}
	p.steps, p.workflow = node.Props["steps"].Items, node.Props["workflow"].Text()
	names, err := job.Children(at)
	if len(names) > maxProfileRenditions {
		return profile{}, sdk.Permanent(fmt.Errorf("the profile %s has %d renditions; the limit is %d", at, len(names), maxProfileRenditions))
	}
	for _, name := range names {
		if name == content.ContentName {
			continue
		}
		child, err := job.Node(content.Join(at, name))
		if err != nil {
			return profile{}, err
		}
		spec, err := readSpec(name, child.Body().Props)
		if err != nil {
			return profile{}, sdk.Permanent(fmt.Errorf("%s: %w", content.Join(at, name), err))
		}
		p.renditions = append(p.renditions, spec)
	}
	return p, err
}

func readSpec(name string, props content.Properties) (spec picture.Spec, err error) {
	number := func(property string, fallback, most int) int {
		written := cmp.Or(props[property].Text(), strconv.Itoa(fallback))
		n, invalid := strconv.Atoi(written)
		if invalid != nil || n < 1 || n > most {
			err = fmt.Errorf("%s is %.40q, and must be a whole number from 1 to %d", property, written, most)
		}
		return n
	}
	spec.Box = image.Pt(number("width", maxRenditionSide, maxRenditionSide), number("height", maxRenditionSide, maxRenditionSide))
	spec.Quality = number("quality", defaultQuality, 100)
	format := strings.ToLower(cmp.Or(props["format"].Text(), "jpeg"))
	spec.Name, spec.Type = name+"."+format, map[string]media.Type{"jpeg": media.JPEG, "jpg": media.JPEG, "png": media.PNG}[format]
	switch {
	case spec.Type == "":
		err = fmt.Errorf("format is %.40q, and must be jpeg or png", format)
	case props["width"].Text() == "" && props["height"].Text() == "":
		err = errors.New("a rendition needs a width, a height or both")
	case strings.HasPrefix(name, content.DerivedPrefix):
		err = fmt.Errorf("names that start with %s are kept for the standard renditions", content.DerivedPrefix)
	}
	return spec, err
}
