package service

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"iter"
	"strconv"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query"
	"github.com/wftui/wftui/core/site/repository"
)

// Where a quick request gives up: at this many matches, or after the work of reading this many pages.
const (
	quickMatches = 10_000
	quickBudget  = 20_000
)

func (in *view) parseQuery(q api.Query) (*query.Query, error) {
	return query.Parse(query.Request{Statement: q.Statement, Language: q.Language, Bindings: q.Bindings, Now: in.now})
}

// queryOptions hide what the caller may not read.
func (in *view) queryOptions(limit int) query.Options {
	options := query.Options{Limit: max(limit, 0)}
	if in.user.Admin {
		return options
	}
	var latest string // a task shows a whole document, whose nodes are asked about one after another
	var shownByTask bool
	options.Readable = func(path string) bool {
		if in.user.Can(access.Read, path) {
			return true
		}
		if document, _ := content.Split(path); document != latest {
			latest, shownByTask = document, in.reads(path)
		}
		return shownByTask
	}
	return options
}

func (in *view) explainQuery(request api.Query) (api.Explanation, error) {
	q, err := in.parseQuery(request)
	if err != nil {
		return api.Explanation{}, err
	}
	return api.Explanation{Language: string(q.Language), Plan: q.Explain(), Warnings: q.Warnings()}, nil
}

func (in *view) findNodes(request api.FindRequest) (api.Matches, error) {
	q, err := in.parseQuery(request.Query)
	if err != nil {
		return api.Matches{}, err
	}
	matches := api.Matches{Language: string(q.Language), Paths: []string{}, Warnings: q.Warnings()}
	limit := min(request.Limit, api.MaxPageSize)
	options := in.queryOptions(limit + 1)
	if request.Quick && in.user.Admin { // to anyone else, running out would tell of hidden pages
		options.Budget = quickBudget
	}
	if limit > 0 || !request.Count {
		for path, failure := range repository.Select(in.ctx, in.r, q, options) {
			if err = failure; err == nil && len(matches.Paths) < limit {
				matches.Paths = append(matches.Paths, path)
			} else if err == nil {
				matches.More = true
			}
		}
	}
	if request.Count {
		if options.Limit = 0; request.Quick {
			options.Limit = quickMatches
		}
		total, failure := q.Count(in.ctx, repository.Source(in.r), options)
		matches.Total, matches.More, matches.Partial = total, total > limit, request.Quick && total == quickMatches
		err = cmp.Or(err, failure)
	}
	if request.Quick && errors.Is(err, query.ErrTooCostly) {
		matches.Partial, err = true, nil
	}
	return matches, err
}

func (in *view) listMatches(request api.ListMatchesRequest) (api.Page[api.Entry], error) {
	q, failure := in.parseQuery(request.Query)
	if failure != nil {
		return api.Page[api.Entry]{}, failure
	}
	list := func(after string) iter.Seq2[string, string] {
		return func(yield func(position, path string) bool) {
			passed, _ := strconv.Atoi(after) // anything else starts from the top
			position := 0
			for path, err := range repository.Select(in.ctx, in.r, q, in.queryOptions(0)) {
				if position++; err != nil || position > passed && !yield(strconv.Itoa(position), path) {
					failure = cmp.Or(failure, err)
					return
				}
			}
		}
	}
	page, err := pageOf(request.Paging, list, nil, in.presentEntry)
	return page, cmp.Or(failure, err)
}

func (in *view) streamQuery(request api.StreamQueryRequest) (api.None, error) {
	q, err := in.parseQuery(request.Query)
	if err != nil {
		return api.None{}, err
	}
	out, options := bufio.NewWriter(in.request.Download), in.queryOptions(request.Limit)
	lines := json.NewEncoder(out)
	send := func(row query.Row, failure error) bool {
		if err = failure; err == nil {
			err = lines.Encode(api.QueryRow(row))
		}
		return err == nil
	}
	if request.Columns {
		q.Rows(in.ctx, repository.Source(in.r), options)(send)
	} else {
		repository.Select(in.ctx, in.r, q, options)(func(path string, failure error) bool { return send(query.Row{Path: path}, failure) })
	}
	if err != nil {
		return api.None{}, err
	}
	return api.None{}, out.Flush()
}
