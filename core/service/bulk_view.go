package service

import (
	"cmp"
	"encoding/csv"
	"iter"
	"slices"
	"strconv"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/bulk"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// seesRun keeps a lead to their own runs, since another's may name payloads outside their part.
func (c *call) seesRun(run *bulk.Run) bool {
	return c.user.Admin || run.Confined && run.Initiator.User == c.user.Name
}

// findRun reports a run that the caller may not see as absent. Whoever sees a run may control it.
func (in *view) findRun(id string) (*bulk.Run, error) {
	number, _ := strconv.ParseUint(id, 10, 64) // there is no run 0
	if run := bulk.Get(in.r, number); run != nil && in.seesRun(run) {
		return run, nil
	}
	return nil, fault.NotFound.New("there is no bulk run %.80q", id)
}

func (c *call) presentRun(run *bulk.Run) api.Run {
	run = run.AsItStands(c.DB)
	shown := api.Run{
		Undoes: formatID(run.Undoes), UndoneBy: formatID(run.UndoneBy),
		ID: formatID(run.ID), Version: run.Version, State: api.RunState(run.State), Reason: run.Reason,
		Initiator: run.Initiator.User, Started: run.Started, Ended: optionalTime(run.Ended),
		Total: run.Total, Pending: run.Pending(), Active: run.Active, Succeeded: run.Succeeded, Failed: run.Failed,
		RunPlan: api.RunPlan{
			Title: run.Title, Model: run.Model, Runner: string(run.Runner), Variables: run.Variables,
			Query: run.Selection.Query, Language: run.Selection.Language, Bindings: run.Selection.Bindings,
			List: run.Selection.List, Relative: run.Selection.Relative,
			Override: run.Override, InFlight: run.InFlight, Rate: run.Rate, Retries: run.Retries, FailureShare: run.FailureShare,
			Trial: run.Trial, NoLaunchers: run.NoLaunchers, Purge: run.Purge,
		},
		Actions: api.Permits{
			api.ActionStop: permitOf(run.CheckStop()), api.ActionResume: permitOf(run.CheckOpen()),
			api.ActionPace: permitOf(run.CheckOpen()), api.ActionRetry: permitOf(run.CheckRetry()),
			api.ActionRepeat: permitOf(run.CheckRepeat()), api.ActionUndo: permitOf(run.CheckUndo()),
		},
	}
	if run.Timeout > 0 {
		shown.Timeout = text.FormatDuration(run.Timeout)
	}
	succeeded, failed := run.Finished()
	if elapsed := cmp.Or(run.Ended, c.Clock.Now()).Sub(run.Resumed); elapsed > 0 && run.State != bulk.Stopped {
		shown.PerSecond = float64(succeeded+failed) / elapsed.Seconds()
	}
	return shown
}

func (in *view) presentStoredRun(run *bulk.Run) api.Run {
	shown := in.presentRun(run)
	shown.Waiting = in.isWaiting(run)
	return shown
}

// isWaiting reports whether a run can begin no payload, and none of those it has begun is about to move.
func (in *view) isWaiting(run *bulk.Run) bool {
	const enough = 1000 // if so many of the oldest stand still, the pace so far says nothing of the end
	if run.State != bulk.Running || run.Active == 0 || run.Pending() > 0 && run.Active < run.InFlight {
		return false
	}
	seen := 0
	for item := range bulk.ActiveItems(in.r, run.ID) {
		if in.movesSoon(item.Instance) {
			return false
		}
		if seen++; seen == min(enough, run.Active) {
			break
		}
	}
	return seen > 0
}

// movesSoon counts a short timer or a retry as work, since a run of those keeps a steady pace.
func (in *view) movesSoon(id uint64) bool {
	soon, lineage := in.now.Add(time.Minute), engine.Lineage(in.r, id)
	return len(lineage) == 0 || in.engine.HasCallsUnderWay(in.r, id) || slices.ContainsFunc(lineage, func(i *flow.Instance) bool {
		return !i.Ended.IsZero() || !i.Due().IsZero() && i.Due().Before(soon)
	})
}

func (in *view) listRuns(paging api.Paging) (api.Page[api.Run], error) {
	list := func(after string) iter.Seq2[string, *bulk.Run] {
		return bulk.Runs.Scan(in.r, storage.Range{}.After(after))
	}
	return pageOf(paging, where(list, in.seesRun), nil, in.presentStoredRun)
}

func (in *view) showRun(request api.RunRequest) (api.Run, error) {
	const shownRows = 20
	run, err := in.findRun(request.ID)
	if err != nil {
		return api.Run{}, err
	}
	shown, groups := in.presentStoredRun(run), bulk.Groups(in.r, run.ID)
	for _, group := range groups[:min(len(groups), shownRows)] {
		shown.Failures = append(shown.Failures, api.FailureGroup(group))
	}
	if run.Active == 0 {
		return shown, nil
	}
	for item := range bulk.ActiveItems(in.r, run.ID) {
		if shown.ActiveItems = append(shown.ActiveItems, in.presentItem(run, item)); len(shown.ActiveItems) == min(shownRows, run.Active) {
			break
		}
	}
	return shown, nil
}

func (in *view) presentItem(run *bulk.Run, item bulk.Item) api.RunItem {
	shown := api.RunItem{Payload: item.Payload, Status: item.Status.String(), Instance: formatID(item.Instance)}
	switch item.Status {
	case bulk.Failed:
		if failure := bulk.FailureOf(in.r, run.ID, item.Number); failure != nil {
			shown.Step, shown.Cause = failure.Step, failure.Message
		}
	case bulk.Active:
		if instance := engine.Get(in.r, item.Instance); instance != nil && len(instance.Tokens) > 0 {
			shown.Step = instance.Tokens[len(instance.Tokens)-1].Step
		}
	default:
	}
	return shown
}

func (in *view) listItems(request api.ListItemsRequest) (api.Page[api.RunItem], error) {
	run, err := in.findRun(request.ID)
	if err != nil {
		return api.Page[api.RunItem]{}, err
	}
	counts := map[string]int{
		"": run.Total, bulk.Pending.String(): run.Pending(), bulk.Active.String(): run.Active,
		bulk.Succeeded.String(): run.Succeeded, bulk.Failed.String(): run.Failed,
	}
	count, known := counts[request.Status]
	if !known {
		return api.Page[api.RunItem]{}, fault.Invalid.New("%.80q is not a payload's status; use pending, active, succeeded or failed", request.Status)
	}
	wanted := slices.DeleteFunc(slices.Clone(bulk.Statuses), func(s bulk.Status) bool { return s.String() != request.Status })
	list := func(after string) iter.Seq2[string, bulk.Item] {
		return func(yield func(string, bulk.Item) bool) {
			from, _ := strconv.Atoi(after) // anything else starts from the top
			for item := range bulk.Items(in.r, run.ID, max(from, 0), wanted...) {
				if !yield(strconv.Itoa(item.Number+1), item) {
					return
				}
			}
		}
	}
	return pageOf(request.Paging, list, func() int { return count }, func(item bulk.Item) api.RunItem { return in.presentItem(run, item) })
}

func (in *view) exportRun(request api.RunRequest) (api.None, error) {
	run, err := in.findRun(request.ID)
	if err != nil {
		return api.None{}, err
	}
	table := csv.NewWriter(in.request.Download)
	if err := table.Write([]string{"payload", "status", "instance", "step", "cause"}); err != nil {
		return api.None{}, err
	}
	for item := range bulk.Items(in.r, run.ID, 0) {
		row := in.presentItem(run, item)
		if err := table.Write([]string{text.Cell(row.Payload), row.Status, row.Instance, text.Cell(row.Step), text.Cell(row.Cause)}); err != nil {
			return api.None{}, err
		}
	}
	table.Flush()
	return api.None{}, table.Error()
}
