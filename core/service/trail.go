package service

import (
	"cmp"
	"io"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/ops/audit"
	"github.com/wftui/wftui/core/ops/report"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
)

func (c *call) saveTrail(request api.TrailRequest) (saved api.SavedTrail, err error) {
	if err := c.DB.Room(); err != nil {
		return saved, err
	}
	saved.File = c.datedFile("exports", "trail", string(cmp.Or(request.Format, api.TrailCSV)))
	err = c.keepFile(saved.File, func(file io.Writer) (err error) {
		saved.Rows, err = read(c, func(in *view) (int, error) { return in.writeTrail(file, request) })
		return err
	})
	return saved, err
}

func (in *view) writeTrail(into io.Writer, request api.TrailRequest) (rows int, err error) {
	write := trailWriters[cmp.Or(request.Format, api.TrailCSV)]
	if write == nil {
		return 0, fault.Invalid.New("%.80q is not a format of the audit trail; use csv or json", request.Format)
	}
	p, err := in.readPeriod(request.Period)
	if err != nil {
		return 0, err
	}
	filter, err := cleanFilter(api.InstanceFilter{Payload: request.Payload})
	if err != nil {
		return 0, err
	}
	err = write(into, func(yield func(api.TrailEntry) bool) {
		for _, part := range []func(string, report.Period) iter.Seq[api.TrailEntry]{in.workflowTrail, in.publishingTrail, in.contentTrail, in.adminTrail} {
			for entry := range part(filter.Payload, p) {
				if rows++; !yield(entry) {
					return
				}
			}
		}
	})
	return rows, cmp.Or(err, in.ctx.Err())
}

// workflowTrail goes instance by instance, so that a trail of any length takes little memory.
func (in *view) workflowTrail(payload string, p report.Period) iter.Seq[api.TrailEntry] {
	return func(yield func(api.TrailEntry) bool) {
		for instance := range in.instancesFor(payload, p) {
			if in.ctx.Err() != nil {
				return
			}
			if !instance.Live() && instance.Ended.Before(p.Since) {
				continue
			}
			for _, e := range presentHistory(nil, engine.History(in.r, instance)) {
				if p.Has(e.Time) && !yield(api.TrailEntry{
					Time: e.Time, Source: "workflow", By: e.By, Actor: e.Actor, Event: e.Event, Target: instance.Payload,
					Instance: formatID(instance.ID), Model: instance.Model, Step: e.Step, Route: e.Route, Revision: e.Revision,
					Comment: e.Comment, Detail: e.Detail,
				}) {
					return
				}
			}
		}
	}
}

func (in *view) instancesFor(payload string, p report.Period) iter.Seq[*flow.Instance] {
	if payload == "" {
		return engine.NewestFirst(in.r, engine.LastBefore(in.r, p.Until, math.MaxUint64))
	}
	return func(yield func(*flow.Instance) bool) {
		for _, instance := range engine.OnPayload(in.r, payload, "") {
			if !yield(instance) {
				return
			}
		}
	}
}

func (in *view) adminTrail(payload string, p report.Period) iter.Seq[api.TrailEntry] {
	names := func(word string) bool { return content.Within(word, payload) }
	return func(yield func(api.TrailEntry) bool) {
		for _, e := range audit.Newest(in.r, "") {
			concerns := payload == "" || names(e.Target) || slices.ContainsFunc(strings.Fields(e.Target+" "+e.Detail), names)
			if concerns && p.Has(e.Time) && !yield(api.TrailEntry{
				Time: e.Time.UTC(), Source: "admin", By: e.User, Actor: e.Actor, Event: e.Action, Target: e.Target, Detail: e.Detail,
			}) {
				return
			}
		}
	}
}

func (in *view) exportTrail(request api.TrailRequest) (api.None, error) {
	_, err := in.writeTrail(in.request.Download, request)
	return api.None{}, err
}
