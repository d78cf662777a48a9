package service

import (
	"fmt"
	"iter"
	"strings"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/bulk"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
)

// selectPayloads freezes a proposal's selection, and checks the variables that each payload would start with.
// Earlier is the run that it repeats, or nil.
func (in *view) selectPayloads(p *proposal, paths []string, earlier *bulk.Run) (err error) {
	selection, check := p.plan.Selection, in.variableCheck(p.version)
	checkOwn := func(own data.Map) error { return check(p.plan.Variables.With(own)) }
	if selection.Query == "" && earlier != nil {
		p.payloads, p.own = bulk.Payloads(in.r, earlier.ID)
		if len(p.payloads) == 0 {
			return checkOwn(nil)
		}
		return checkOwn(p.own[p.payloads[0]]) // all have the same columns
	}
	var hits iter.Seq2[string, error]
	switch {
	case selection.Query != "":
		parsed, err := in.parseQuery(api.Query{Statement: selection.Query, Language: selection.Language, Bindings: selection.Bindings})
		if err != nil {
			return err
		}
		hits, p.warnings = repository.Select(in.ctx, in.r, parsed, in.queryOptions(0)), parsed.Warnings()
	case len(paths) > 0:
		hits = in.resolveEach(paths)
	default:
		if hits, err = in.readList(p, checkOwn); err != nil {
			return fmt.Errorf("%s: %w", selection.List, err)
		}
	}
	if p.own == nil {
		if err := checkOwn(nil); err != nil {
			return err
		}
	}
	p.payloads, err = bulk.Select(hits, selection.Relative)
	return err
}

// readList also gives the proposal the variables in the list's further columns.
func (in *view) readList(p *proposal, check func(own data.Map) error) (iter.Seq2[string, error], error) {
	list, err := bulk.ReadList(in.upload(), func(path string) bool {
		return strings.HasPrefix(path, "/") && in.user.Can(access.Read, path) && repository.Node(in.r, path) != nil
	})
	if err != nil {
		return nil, err
	}
	columns := bulk.Columns{Used: in.usedVariables(p.version), Fallback: p.version.Variables.With(p.plan.Variables), Check: check}
	var unused []string
	p.own, unused, err = list.Variables(columns, p.plan.Selection.Relative)
	if len(unused) > 0 {
		p.warnings = append(p.warnings, fmt.Sprintf("the model has no variable for the list's columns %.300q, so they are not used", unused))
	}
	return bulk.Listed(list.Payloads), err
}

func (in *view) resolveEach(paths []string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		for _, payload := range paths {
			var err error
			if !engine.IsURL(payload) {
				payload, err = in.resolve(payload)
			}
			if !yield(payload, err) {
				return
			}
		}
	}
}
