package service

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/interchange/aem"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/fixtures"
	"github.com/wftui/wftui/storage"
)

// seedModels adds each built-in model that the workspace has never had, and renews one that
// still stands as an earlier release added it.
func seedModels(tx *storage.Tx, now time.Time) error {
	texts, err := fixtures.Models()
	for id, text := range texts {
		if catalog.Heads.Get(tx, id) == nil || catalog.IsUntouched(tx, id) {
			catalog.Add(tx, catalog.Source{ID: id, Text: text, Time: now, By: access.Admin})
		}
	}
	return err
}

// examineModel reads a model, and compares it with the workspace.
func (in *view) examineModel(source string) (*model.Model, model.Problems) {
	return model.Examine(in.ctx, []byte(source), model.Catalog{
		Handlers:     in.Handlers,
		HasHandler:   in.roster.Known,
		HasPrincipal: func(name string) bool { return access.Get(in.r, name) != nil },
		HasModel:     func(id string) bool { return len(catalog.Versions(in.r, id)) > 0 },
		HasSecret:    func(name string) bool { return in.Secrets[name] != nil },
		Models:       in.engine.Models.Children(in.r),
	})
}

// inOurFormat converts a model that is in one of AEM's forms, and returns the notes on that.
func inOurFormat(file api.ModelSource) (_ api.ModelSource, notes []string, _ error) {
	if !aem.IsModelFile(file.Source) {
		return file, nil, nil
	}
	converted, err := aem.ConvertFile(file.Name, file.Source)
	if err != nil {
		return file, nil, err
	}
	file.Source = converted.YAML
	return file, converted.Notes, nil
}

func (in *view) validateModel(file api.ModelSource) (api.ModelCheck, error) {
	file, notes, err := inOurFormat(file)
	if err != nil {
		return api.ModelCheck{}, err
	}
	return in.checkModel(file, notes...)
}

func (in *view) checkModel(file api.ModelSource, notes ...string) (api.ModelCheck, error) {
	parsed, problems := in.examineModel(file.Source)
	if err := problems.Err(); err != nil {
		return api.ModelCheck{}, fault.Invalid.New("%s is not a valid model:\n%v", strings.TrimSpace("the file "+file.Name), err)
	}
	check := api.ModelCheck{ID: parsed.ID, Missing: orEmpty(parsed.Missing(in.roster.Known)), Warnings: orEmpty(notes)}
	check.Version, check.Unchanged = catalog.Next(in.r, parsed.ID, file.Source)
	for _, warning := range problems {
		check.Warnings = append(check.Warnings, warning.String())
	}
	return check, nil
}

func (c *call) syncModel(file api.ModelSource) (api.ModelCheck, error) {
	file, notes, err := inOurFormat(file)
	if err != nil {
		return api.ModelCheck{}, err
	}
	// Checking may start a plugin, which the commit loop must not wait for.
	check, err := read(c, func(in *view) (api.ModelCheck, error) { return in.checkModel(file, notes...) })
	if err != nil {
		return check, err
	}
	return write(c, func(change *engine.Change) (api.ModelCheck, error) {
		return c.addVersion(change, check, file.Source), nil
	})
}

func (c *call) addVersion(change *engine.Change, check api.ModelCheck, source string) api.ModelCheck {
	check.Version, check.Unchanged = catalog.Add(change.Tx, catalog.Source{ID: check.ID, Text: source, Time: change.Now, By: c.by.User})
	if !check.Unchanged {
		c.audit(change, check.ID, fmt.Sprint("version ", check.Version))
	}
	return check
}

func (c *call) deleteModel(request api.DeleteModelRequest) (api.ModelDeletion, error) {
	return writeUnless(request.DryRun, c, func(change *engine.Change) (api.ModelDeletion, error) {
		version, err := c.over(change.Tx).findModel(request.ID, request.Version)
		if err != nil {
			return api.ModelDeletion{}, err
		}
		deletion := api.ModelDeletion{ID: version.ID, Versions: catalog.Versions(change.Tx, version.ID)}
		if request.Version != 0 {
			deletion.Versions = []int{request.Version}
		}
		for instance := range engine.Unfinished(change.Tx, version.ID) {
			if !slices.Contains(deletion.Versions, instance.Version) {
				continue
			}
			reason := fmt.Sprintf("version %d of its model was deleted by %s", instance.Version, c.by.User)
			if _, err := change.Apply(instance.ID, flow.MarkStale{Reason: reason}); err != nil {
				return deletion, err
			}
			deletion.Stranded++
		}
		for _, number := range deletion.Versions {
			catalog.Delete(change.Tx, version.ID, number)
		}
		c.audit(change, version.ID, fmt.Sprintf("versions %v, stranding %d", deletion.Versions, deletion.Stranded))
		return deletion, nil
	})
}
