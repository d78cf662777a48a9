package service

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/wftui/wftui/core/api"
)

// listTrail sorts as it goes, and holds on to no more entries than lead up to the page's end.
func (in *view) listTrail(request api.ListTrailRequest) (api.Page[api.TrailEntry], error) {
	trail, err := in.trail(api.TrailRequest{Period: request.Period, Payload: request.Payload})
	if err != nil {
		return api.Page[api.TrailEntry]{}, err
	}
	after, err := decodeCursor(request.After)
	if err != nil {
		return api.Page[api.TrailEntry]{}, err
	}
	passed, _ := strconv.ParseUint(after, 10, 24) // anything else starts from the top
	keep, total := int(passed)+request.Size()+1, 0
	var newest []api.TrailEntry
	trim := func() {
		slices.SortStableFunc(newest, func(a, b api.TrailEntry) int { return b.Time.Compare(a.Time) })
		newest = newest[:min(len(newest), keep)]
	}
	words := strings.Fields(strings.ToLower(request.Search))
	for entry := range trail {
		if !entryHas(entry, words) {
			continue
		}
		newest, total = append(newest, entry), total+1
		if len(newest) == 2*keep {
			trim()
		}
	}
	if err := in.ctx.Err(); err != nil {
		return api.Page[api.TrailEntry]{}, err
	}
	trim()
	list := func(string) iter.Seq2[string, api.TrailEntry] {
		return func(yield func(string, api.TrailEntry) bool) {
			for i := int(passed); i < len(newest); i++ {
				if !yield(strconv.Itoa(i+1), newest[i]) {
					return
				}
			}
		}
	}
	return pageOf(request.Paging, list, func() int { return total }, func(e api.TrailEntry) api.TrailEntry { return e })
}

// entryHas reports whether each word, in lower case, is part of some text of an entry.
func entryHas(e api.TrailEntry, words []string) bool {
	if len(words) == 0 {
		return true
	}
	texts := strings.ToLower(strings.Join([]string{e.Source, e.By, e.Actor, e.Event, e.Target, e.Model, e.Step, e.Route, e.Comment, e.Detail}, " "))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(texts, word) })
}
