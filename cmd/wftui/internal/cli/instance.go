package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
)

func instanceCommand(s *session) *cobra.Command {
	return noun("instance", "Watch and steer running and ended workflows",
		instanceList(s),
		instanceShow(s),
		instanceFailures(s),
		instanceControl(s, control{action: api.ActionSuspend, done: "Suspended", short: "Pause instances"}),
		instanceControl(s, control{action: api.ActionResume, done: "Resumed", short: "Let suspended instances go on", setsGoing: true}),
		instanceControl(s, control{action: api.ActionRetry, done: "Retried", short: "Try failed steps again", setsGoing: true}),
		instanceControl(s, control{action: api.ActionRestart, done: "Restarted", short: "Run stale or failed instances from their first step", setsGoing: true, destructive: true}),
		instanceControl(s, control{action: api.ActionTerminate, done: "Terminated", short: "Abort instances for good", destructive: true}),
		instanceMigrate(s),
		instancePurge(s),
	)
}

// filterFlags declares the flags that select instances.
func filterFlags(command *cobra.Command, filter *api.InstanceFilter) {
	stateFlag(command, filter)
	nonEmptyFlag(command.Flags(), &filter.Model, "model", "only instances of this `MODEL`")
	nonEmptyFlag(command.Flags(), &filter.Payload, "payload", "only those on this `PAYLOAD`, or below it")
	nonEmptyFlag(command.Flags(), &filter.Initiator, "initiator", "only this `USER`'s requests; of launchers and bulk runs, those that have waited")
	command.Flags().BoolVar(&filter.Failed, "failed", false, "only those with a step that failed for good")
	nonEmptyFlag(command.Flags(), &filter.Step, "step", "only those that failed at this `STEP`")
	nonEmptyFlag(command.Flags(), &filter.Cause, "cause", "only those with this `CAUSE`: an id or a whole message from 'instance failures'")
}

// hintAtModel points out an unknown model in a filter that matched nothing. It is no error, since
// instances outlive their model.
func (s *session) hintAtModel(filter api.InstanceFilter, matched int) {
	if filter.Model == "" || matched > 0 {
		return
	}
	if _, err := api.ShowModel.Call(s.ctx, s, api.ModelRequest{ID: filter.Model}); fault.CodeOf(err) == fault.NotFound {
		s.remark(err.Error())
	}
}

func stateFlag(command *cobra.Command, filter *api.InstanceFilter) {
	choiceFlag(command, &filter.State, "state", "only instances in this `STATE`: running, suspended, completed, aborted or stale", api.States...)
}

func instanceList(s *session) *cobra.Command {
	var filter api.InstanceFilter
	command := listCommand(s, "list", "List instances, newest first", `
		wftui instance list --state running
		wftui instance list --failed --count
		wftui instance list --payload /content/site/en --json`,
		instanceListing(func(paging api.Paging) (api.Page[api.Instance], error) {
			page, err := api.ListInstances.Call(s.ctx, s, api.ListInstancesRequest{InstanceFilter: filter, Paging: paging})
			if err == nil {
				s.hintAtModel(filter, len(page.Items))
			}
			return page, err
		}))
	filterFlags(command, &filter)
	return command
}

func instanceListing(page func(api.Paging) (api.Page[api.Instance], error)) listing[api.Instance] {
	return listing[api.Instance]{
		empty:   "No instances.",
		columns: []string{"INSTANCE", "STATE", "AGE", "MODEL", "PAYLOAD", "AT"},
		row: func(i api.Instance) []string {
			return []string{i.ID, string(i.State), age(i.Started), i.Model, i.Payload, standing(i)}
		},
		page: func(_ []string, paging api.Paging) (api.Page[api.Instance], error) { return page(paging) },
	}
}

func instanceShow(s *session) *cobra.Command {
	return s.command("show INSTANCE", "Show an instance with its history", `
		wftui instance show INSTANCE`,
		func(args []string) error {
			return report(s, api.ShowInstance, api.ShowInstanceRequest{ID: args[0]}, s.describeInstance)
		})
}

func (s *session) describeInstance(instance api.Instance) {
	var failure string
	if instance.Failure != nil {
		failure = instance.Failure.Step + ": " + instance.Failure.Message
	}
	s.facts([]fact{
		{"Instance", instance.ID},
		{"Model", fmt.Sprintf("%s, version %d", instance.Model, instance.Version)},
		{"Payload", instance.Payload},
		{"State", phrase(": ", string(instance.State), instance.Reason)},
		{"Remedy", instance.Remedy},
		{"Failure", failure},
		{"Parent", instance.Parent},
		{"Started", phrase(" by ", moment(instance.Started), instance.Initiator)},
		{"Ended", optionalMoment(instance.Ended)},
	})
	part(s, "Now", instance.Waiting, func(place api.Waiting) []string { return []string{place.Title, describeWait(place)} })
	s.values("Variables", instance.Variables)
	s.describeHistory(instance.History)
}
