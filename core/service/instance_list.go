package service

import (
	"slices"
	"strconv"
	"strings"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
)

// findInstance reports an instance that the caller may not see as absent.
func (in *view) findInstance(id string) (*flow.Instance, error) {
	number, err := strconv.ParseUint(id, 10, 64)
	if err != nil {
		return nil, fault.NotFound.New("there is no instance %.80q; an instance's id is a number", id)
	}
	instance := engine.Get(in.r, number)
	if instance == nil || !in.seesInstance(instance) {
		return nil, engine.NotFound(number)
	}
	return instance, nil
}

func (in *view) showInstance(request api.ShowInstanceRequest) (api.Instance, error) {
	instance, err := in.findInstance(request.ID)
	if err != nil {
		return api.Instance{}, err
	}
	return in.detailInstance(instance, request.Diagram), nil
}

func (in *view) listInstances(request api.ListInstancesRequest) (api.Page[api.Instance], error) {
	selection, err := in.selectInstances(request.InstanceFilter, nil)
	if err != nil {
		return api.Page[api.Instance]{}, err
	}
	present := func(instance *flow.Instance) (shown api.Instance) {
		if request.Actions {
			shown = in.offerInstance(instance)
		} else {
			shown = in.presentInstance(instance)
		}
		if request.Summary || request.Search != "" {
			return in.summarise(shown, instance)
		}
		return shown
	}
	if request.Search != "" {
		return searchPage(api.SearchRequest{Search: request.Search, Paging: request.Paging}, selection.withReleases, present, searchedTexts)
	}
	return pageOf(request.Paging, selection.withReleases, selection.count, present)
}

// selection is the instances that a filter selects and the caller sees.
type selection struct {
	list  listing[*flow.Instance]
	count func() int // nil unless counters give the number
	// withReleases is list and, for a filter by path, the overseen releases that have a member there. Those are
	// only for reading, since ending or moving one affects pages elsewhere too.
	withReleases listing[*flow.Instance]
}

// selectInstances picks the index that suits a filter. With states, it selects only among those.
func (in *view) selectInstances(filter api.InstanceFilter, states []flow.State) (selection, error) {
	filter, err := cleanFilter(filter)
	if err != nil {
		return selection{}, err
	}
	wanted := func(t engine.Tally) bool {
		state := t.Status.State()
		return (filter.State == "" || api.State(state) == filter.State) && (states == nil || slices.Contains(states, state)) &&
			(filter.Model == "" || t.Model == filter.Model) && (!filter.Failed || t.Status.HasFailed()) &&
			(!namesTrouble(filter) || t.Status.HasFailed() || state == flow.Stale)
	}
	var chosen selection
	switch {
	case filter.Payload != "":
		chosen.list = func(after string) engine.Listing { return engine.WantedOnPayload(in.r, wanted, filter.Payload, after) }
	case filter.Initiator != "":
		chosen.list = func(after string) engine.Listing { return engine.Involving(in.r, []string{filter.Initiator}, after) }
	case !in.user.Admin && len(in.user.Roots(access.Read)) == 0:
		chosen.list = func(after string) engine.Listing { return engine.Involving(in.r, in.principals(), after) }
	case !in.user.Admin:
		viewer := engine.Viewer{Roots: in.user.Roots(access.Read), Principals: in.principals(), Sees: in.seesInstance}
		chosen.list = func(after string) engine.Listing { return engine.ListSeen(in.r, wanted, viewer, after) }
	default:
		chosen.list = func(after string) engine.Listing { return engine.List(in.r, wanted, after) }
		if !namesTrouble(filter) {
			chosen.count = func() int { return engine.Count(in.r, wanted) }
		}
	}
	matches := func(i *flow.Instance) bool {
		return wanted(engine.Tally{Status: engine.StatusOf(i), Model: i.Model}) && (!namesTrouble(filter) || hasTrouble(i, filter)) &&
			(filter.Initiator == "" || i.Initiator.User == filter.Initiator) && in.seesInstance(i) && (filter.Payload == "" || in.followsMoves(i))
	}
	chosen.list = where(watched(in, chosen.list), matches)
	chosen.withReleases = func(after string) engine.Listing {
		releases := func(after string) engine.Listing { return engine.ReleasesWithin(in.r, filter.Payload, after) }
		overseen := func(i *flow.Instance) bool { return in.overseesWork(i.Location()) && matches(i) }
		return engine.Concat(chosen.list(after), where(releases, overseen)(after))
	}
	return chosen, nil
}

func cleanFilter(filter api.InstanceFilter) (_ api.InstanceFilter, err error) {
	state := api.State(strings.ToUpper(string(filter.State)))
	if state != "" && !slices.Contains(api.States, state) {
		return filter, fault.Invalid.New("%.80q is not a state; the states are %v", filter.State, api.States)
	}
	filter.State, filter.Model = state, model.CanonicalID(filter.Model)
	if filter.Payload != "" && !engine.IsURL(filter.Payload) {
		filter.Payload, err = content.CleanPath(filter.Payload)
	}
	return filter, err
}
