package cli

import (
	"cmp"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
)

// importConfirmed asks before it replaces models or launchers, or prunes most of a site. It tries first,
// so that an import which does neither is uploaded only once.
func (s *session) importConfirmed(source string, request api.ImportRequest) (api.ImportResult, error) {
	request.Replace, request.PruneMost = s.Yes, s.Yes
	result, refusal := s.importSource(source, request)
	if fault.CodeOf(refusal) != fault.Conflict || s.Yes || !s.env.Interactive || source == standardStream {
		return result, refusal
	}
	rehearsal := request
	rehearsal.DryRun = true
	plan, err := s.importSource(source, rehearsal)
	request.Replace, request.PruneMost = len(plan.Workflows.Replaces) > 0, plan.PrunesMost != ""
	if err != nil || !request.Replace && !request.PruneMost {
		return result, cmp.Or(err, refusal)
	}
	for _, model := range plan.Workflows.Models {
		if len(model.Missing) > 0 {
			s.notice("The package's model %s needs %s.", model.ID, commas(model.Missing))
		}
	}
	replaces := labelled("replace the ", strings.Join(plan.Workflows.Replaces, ", the "))
	if err := s.confirm("%s", phrase(", and ", replaces, plan.PrunesMost)); err != nil {
		return result, err
	}
	return s.importSource(source, request)
}
