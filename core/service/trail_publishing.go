package service

import (
	"cmp"
	"iter"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/ops/report"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
)

// publishingTrail has the rows of the log.
func (in *view) publishingTrail(payload string, p report.Period) iter.Seq[api.TrailEntry] {
	return func(yield func(api.TrailEntry) bool) {
		if engine.IsURL(payload) {
			return
		}
		document, _ := content.Split(cmp.Or(payload, "/"))
		for _, row := range in.log(document, "") {
			shown := presentRow(row)
			details := []string{"authors: " + strings.Join(shown.Authors, ", "), "approvers: " + strings.Join(shown.Approvers, ", "), shown.Note()}
			if p.Has(row.Time) && !yield(api.TrailEntry{
				Time: row.Time, Source: "publishing", By: shown.By, Actor: shown.Actor, Event: string(shown.Action), Target: row.Path,
				Instance: shown.Instance, Model: shown.Model, Revision: row.Revision, Detail: strings.TrimSuffix(strings.Join(details, "; "), "; "),
			}) {
				return
			}
		}
	}
}

// contentTrail has the edits, document by document.
func (in *view) contentTrail(payload string, p report.Period) iter.Seq[api.TrailEntry] {
	return func(yield func(api.TrailEntry) bool) {
		if engine.IsURL(payload) {
			return
		}
		root, _ := content.Split(cmp.Or(payload, "/"))
		for head := range in.headsWithin(root) {
			for revision := range history.List(in.r, head) {
				if revision.Cause.Kind == history.Upgrade { // format 1 kept states, and not who made them when
					continue
				}
				if in.ctx.Err() != nil || p.Has(revision.Time) && !yield(in.presentEdit(revision)) {
					return
				}
			}
		}
	}
}

// headsWithin visits the latest revision of each document at or below a path, and of the top of each
// subtree that was removed from there.
func (in *view) headsWithin(root string) iter.Seq[history.Ref] {
	return func(yield func(history.Ref) bool) {
		if info := repository.Stat(in.r, root); info != nil && !yield(info.Revision) {
			return
		}
		for _, info := range repository.Below(in.r, root) {
			if !yield(info.Revision) {
				return
			}
		}
		for info := range repository.Removals(in.r) {
			if last := history.Get(in.r, info.Revision); last != nil && content.Within(last.Path, root) && !yield(info.Revision) {
				return
			}
		}
	}
}

func (in *view) presentEdit(revision *history.Revision) api.TrailEntry {
	entry := api.TrailEntry{
		Time: revision.Time.UTC(), Source: "content", By: revision.By, Actor: revision.Actor, Event: revision.Did(),
		Target: revision.Path, Revision: revision.Name(), Detail: revision.Cause.Kind.String(),
	}
	if revision.Cause.Instance != 0 {
		entry.Instance = formatID(revision.Cause.Instance)
	}
	if revision.From != "" && in.oversees(revision.From) {
		entry.Detail += ", from " + revision.From
	}
	return entry
}
