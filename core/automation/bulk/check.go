package bulk

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/storage"
)

// CheckRunner refuses a runner without instances if a model or a child of it has to wait, or has a
// step that this process cannot do.
func (m *Manager) CheckRunner(r storage.Reader, version *catalog.Version, runner Runner) error {
	if runner == Engine {
		return nil
	}
	family, err := m.engine.Models.WithChildren(r, version)
	if err != nil {
		return err
	}
	return cmp.Or(checkWaits(family, runner), m.checkHandlers(family, runner))
}

func checkWaits(family []*catalog.Version, runner Runner) error {
	var waits []string
	for _, version := range family {
		for _, step := range version.Waits() {
			waits = append(waits, fmt.Sprintf("%q (the %s step %s of %s)", step.Title, step.Kind, step.ID, version.ID))
		}
	}
	if len(waits) > 0 {
		return fault.Invalid.New("the %s runner cannot wait, and these steps have to: %s; use the %s runner", runner, strings.Join(waits, ", "), Engine)
	}
	return nil
}

func (m *Manager) checkHandlers(family []*catalog.Version, runner Runner) error {
	var missing []string
	for _, version := range family {
		missing = append(missing, version.Missing(m.engine.Roster.Here)...)
	}
	if len(missing) == 0 {
		return nil
	}
	slices.Sort(missing)
	return fault.Conflict.New("the %s runner does every step on one server, and this one lacks %s; install them here, or use a server that has them",
		runner, strings.Join(slices.Compact(missing), ", "))
}
