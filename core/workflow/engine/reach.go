package engine

import (
	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/storage"
)

// checkReach keeps the steps of a lead's bulk run from changing, publishing or starting anything outside
// that lead's part, although their service user could. The grants count as they are now, so taking one
// back also stops a run that is under way.
func checkReach(r storage.Reader, instance *flow.Instance, result *step.Result) error {
	if !instance.Confined {
		return nil
	}
	lead := access.Identify(r, instance.Initiator.User)
	if lead == nil {
		return fault.Denied.New("%s, who started the bulk run, is no longer an enabled user", instance.Initiator.User)
	}
	for _, target := range targetsOf(result) {
		path, err := content.CleanPath(target)
		if err == nil {
			err = lead.NeedForBulk(path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// targetsOf returns the paths that a result acts on.
func targetsOf(result *step.Result) (paths []string) {
	for _, edit := range result.Edits {
		paths = append(paths, edit.Path)
		if edit.Op != content.OpMove {
			continue
		}
		paths = append(paths, edit.To)
		if edit.Before != "" || edit.To == edit.Path { // the order of children is their parent's
			paths = append(paths, content.Parent(edit.To))
		}
	}
	for _, start := range result.Starts {
		if !IsURL(start.Payload) {
			paths = append(paths, start.Payload)
		}
	}
	return paths
}
