package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
)

// control is an action that applies to the instances named, or to all that match a filter.
type control struct {
	action      api.Action
	done, short string
	destructive bool
	setsGoing   bool // it fails if the instances then do
}

// reached is what --json prints after an action on --all.
type reached struct {
	Count int `json:"count"`
}

func instanceControl(s *session, c control) *cobra.Command {
	request := api.ControlRequest{Action: c.action}
	command := s.command(string(c.action)+" [INSTANCE...]", c.short, fmt.Sprintf(`
		wftui instance %s INSTANCE
		wftui instance %[1]s --all --model publish-approval`, c.action),
		func(ids []string) error {
			if err := checkSelection(ids, request.All, request.Filter); err != nil {
				return err
			}
			request.IDs, request.NoWait = ids, s.NoWait
			if c.destructive {
				if err := s.confirmControl(request); err != nil {
					return err
				}
			}
			result, err := api.ControlInstances.Call(s.ctx, s, request)
			if err != nil {
				return err
			}
			s.hintAtModel(request.Filter, result.Count)
			if c.action == api.ActionRestart && request.All {
				defer s.hintAtStale(request.Filter)
			}
			return s.reportControl(c, request, result)
		})
	command.Flags().BoolVar(&request.All, "all", false, "act on every instance that matches the filters and allows it")
	filterFlags(command, &request.Filter)
	commentFlag(command, &request.Comment)
	return command
}

// hintAtStale names the matches that a restart has passed over.
func (s *session) hintAtStale(filter api.InstanceFilter) {
	if filter.State = cmp.Or(filter.State, api.Stale); filter.State != api.Stale || filter.Failed {
		return
	}
	left, err := api.ListInstances.Call(s.ctx, s, api.ListInstancesRequest{InstanceFilter: filter, Paging: api.Paging{Limit: 1, Count: true}})
	if err == nil && left.Total > 0 {
		s.remark(text.Count(left.Total, "stale instance") + " could not restart; `wftui instance show " + left.Items[0].ID + "` gives the remedy")
	}
}

// checkSelection holds a command to (INSTANCE... | --all [filters]).
func checkSelection(ids []string, all bool, filter api.InstanceFilter) error {
	switch {
	case all && len(ids) > 0:
		return misuse("name instances or pass --all, not both")
	case !all && filter != api.InstanceFilter{}:
		return misuse("filters apply only with --all")
	case !all && len(ids) == 0:
		return misuse("name an INSTANCE, or pass --all")
	}
	return nil
}

func (s *session) confirmControl(request api.ControlRequest) error {
	if s.Yes {
		return nil
	}
	request.DryRun = true
	plan, err := api.ControlInstances.Call(s.ctx, s, request)
	if err != nil {
		return err
	}
	if len(plan.Instances) == 1 {
		only := plan.Instances[0]
		return s.confirm("%s instance %s (%s on %s)", request.Action, only.ID, only.Model, only.Payload)
	}
	return s.confirm("%s %s (%s)", request.Action, text.Count(plan.Count, "instance"), cmp.Or(commas(request.IDs), describeFilter(request.Filter)))
}

func describeFilter(filter api.InstanceFilter) string {
	return phrase(" ", "all", string(filter.State), when(filter.Failed, "that failed"),
		labelled("of ", filter.Model), labelled("on ", filter.Payload), labelled("started by ", filter.Initiator),
		labelled("at step ", filter.Step), labelled("with the cause ", filter.Cause))
}

func (s *session) reportControl(c control, request api.ControlRequest, result api.ControlResult) error {
	done := c.done + " " + text.Count(result.Count, "instance") + "."
	var failed int
	var err error
	switch {
	case request.All:
		failed, err = result.Failed, show(s, reached{result.Count}, func(reached) { s.say("%s", done) })
	case len(result.Instances) == 1 && c.setsGoing:
		return s.reportWork(result.Instances[0], done)
	case len(result.Instances) == 1:
		return s.reportProgress(result.Instances[0], done)
	default:
		err = show(s, result.Instances, func(instances []api.Instance) {
			s.say("%s", done)
			for _, instance := range instances {
				s.describeProgress(instance)
			}
		})
		for _, instance := range result.Instances {
			if s.warnOfTrouble(instance) {
				failed++
			}
		}
	}
	if err == nil && c.setsGoing && failed > 0 {
		return fmt.Errorf("%d of them then failed; 'wftui instance failures' says why", failed)
	}
	return err
}
