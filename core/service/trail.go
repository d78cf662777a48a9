package service

import (
	"cmp"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/ops/audit"
	"github.com/wftui/wftui/core/ops/report"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/engine"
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
	trail, err := in.trail(request)
	if err != nil {
		return 0, err
	}
	err = write(into, func(yield func(api.TrailEntry) bool) {
		for entry := range trail {
			rows++
			if !yield(entry) {
				return
			}
		}
	})
	return rows, cmp.Or(err, in.ctx.Err())
}

// trail visits the entries that a request selects, of those that the caller oversees.
func (in *view) trail(request api.TrailRequest) (iter.Seq[api.TrailEntry], error) {
	p, err := in.readPeriod(request.Period)
	if err != nil {
		return nil, err
	}
	roots, err := in.overseenPayloads(request.Payload)
	if err != nil {
		return nil, err
	}
	parts := []iter.Seq[api.TrailEntry]{in.workflowTrail(roots, p)}
	for _, root := range roots {
		// What happened at an earlier address within another root is listed there.
		once := func(entries iter.Seq[api.TrailEntry]) iter.Seq[api.TrailEntry] {
			return func(yield func(api.TrailEntry) bool) {
				for entry := range entries {
					isElsewhere := slices.ContainsFunc(roots, func(other string) bool { return other != root && content.Within(entry.Target, other) })
					if !isElsewhere && !yield(entry) {
						return
					}
				}
			}
		}
		parts = append(parts, once(in.publishingTrail(root, p)), in.contentTrail(root, p))
	}
	parts = append(parts, in.adminTrail(roots, p))
	return func(yield func(api.TrailEntry) bool) {
		for _, part := range parts {
			for entry := range part {
				// A page's history includes what happened at its earlier addresses, which may be elsewhere.
				isChecked := entry.Source == adminSource || entry.Source == workflowSource
				if (isChecked || in.oversees(entry.Target)) && !yield(entry) {
					return
				}
			}
		}
	}, nil
}

// overseenPayloads is overseenWithin for a payload as someone typed it.
func (c *call) overseenPayloads(typed string) ([]string, error) {
	filter, err := cleanFilter(api.InstanceFilter{Payload: typed})
	if err != nil {
		return nil, err
	}
	return c.overseenWithin(filter.Payload)
}

// workflowTrail goes instance by instance, so that a trail of any length takes little memory.
func (in *view) workflowTrail(roots []string, p report.Period) iter.Seq[api.TrailEntry] {
	return func(yield func(api.TrailEntry) bool) {
		for instance := range in.areaOf(roots, p).instances() {
			if in.ctx.Err() != nil {
				return
			}
			if !instance.Live() && instance.Ended.Before(p.Since) {
				continue
			}
			for _, e := range presentHistory(nil, engine.History(in.r, instance)) {
				if p.Has(e.Time) && !yield(api.TrailEntry{
					Time: e.Time, Source: workflowSource, By: e.By, Actor: e.Actor, Event: e.Event, Target: instance.Payload,
					Instance: formatID(instance.ID), Model: instance.Model, Step: e.Step, Route: e.Route, Revision: e.Revision,
					Comment: e.Comment, Detail: e.Detail,
				}) {
					return
				}
			}
		}
	}
}

const (
	workflowSource = "workflow"
	adminSource    = "admin"
)

// adminTrail has the administrators' actions that name a path within some roots. An auditor gets those
// that name no path outside their part; an auditor of "/" also gets those that name none at all.
func (in *view) adminTrail(roots []string, p report.Period) iter.Seq[api.TrailEntry] {
	everything := roots[0] == "" || roots[0] == "/"
	wanted := func(word string) bool {
		return slices.ContainsFunc(roots, func(root string) bool { return content.Within(word, root) })
	}
	audited := func(word string) bool { return strings.HasPrefix(word, "/") && in.user.Can(access.Audit, word) }
	foreign := func(word string) bool { return strings.HasPrefix(word, "/") && !audited(word) }
	return func(yield func(api.TrailEntry) bool) {
		for _, e := range audit.Newest(in.r, "") {
			words := append(strings.Fields(e.Target+" "+e.Detail), e.Target)
			concerns := everything || slices.ContainsFunc(words, wanted)
			visible := audited("/") || slices.ContainsFunc(words, audited) && !slices.ContainsFunc(words, foreign)
			if concerns && visible && p.Has(e.Time) && !yield(api.TrailEntry{
				Time: e.Time.UTC(), Source: adminSource, By: e.User, Actor: e.Actor, Event: e.Action, Target: e.Target, Detail: e.Detail,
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
