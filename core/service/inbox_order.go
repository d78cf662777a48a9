package service

import (
	"bytes"
	"cmp"
	"encoding/json"
	"iter"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
)

const (
	byAge      = "age"
	byPriority = "priority"
)

var (
	// priorities puts the usual words for a priority in order of urgency.
	priorities = []string{"blocker", "critical", "urgent", "highest", "high", "medium", "normal", "", "low", "lowest"}
	ageGroups  = []string{"over a month", "over a week", "over a day", "today"}
	ageLimits  = []time.Duration{30 * text.Day, 7 * text.Day, text.Day}

	rankedWords = map[string][]string{byAge: ageGroups, byPriority: priorities}
)

func (in *view) payloadNode(task engine.Task) *content.Node {
	if !task.Instance.HasContent() {
		return nil
	}
	return repository.Node(in.r, task.Instance.Payload)
}

// attribute returns what a task is sorted or grouped by.
func (in *view) attribute(task engine.Task, name string) string {
	instance := task.Instance
	switch name {
	case "":
		return ""
	case byAge:
		group := 0
		for group < len(ageLimits) && in.now.Sub(task.Since) < ageLimits[group] {
			group++
		}
		return ageGroups[group]
	case "model":
		return in.versionOf(instance).Title
	case "step":
		return in.versionOf(instance).Step(task.Step).Title
	case "payload":
		return instance.Payload
	case "assignee":
		return task.Task.Assignee
	case "initiator":
		return instance.Initiator.User
	}
	if value, set := in.variablesOf(instance)[name]; set {
		return value.String()
	}
	if node := in.payloadNode(task); node != nil {
		return strings.Join(node.Body().Props[name].Items, ", ")
	}
	return ""
}

// sortKey orders numbers first, then known words, then text, then tasks without a value.
type sortKey struct {
	Class  int
	Number float64
	Text   string
}

func (in *view) sortKey(task engine.Task, name string) sortKey {
	value := strings.ToLower(in.attribute(task, name))
	if rank := slices.Index(rankedWords[name], value); rank >= 0 {
		return sortKey{Class: 1, Number: float64(rank)}
	}
	if value == "" {
		return sortKey{Class: 3}
	}
	if number, err := strconv.ParseFloat(value, 64); err == nil && !math.IsNaN(number) && !math.IsInf(number, 0) {
		return sortKey{Class: 0, Number: number}
	}
	return sortKey{Class: 2, Text: value}
}

func (k sortKey) compare(other sortKey) int {
	return cmp.Or(cmp.Compare(k.Class, other.Class), cmp.Compare(k.Number, other.Number), strings.Compare(k.Text, other.Text))
}

// place is where a task sorts. As a cursor it holds good while other tasks come and go.
type place struct {
	Group, Key sortKey
	Age        []byte // the task's position among the unsorted
}

// ordered sorts all of a listing, keeping the older task first among equals. Its positions are places.
func (in *view) ordered(list listing[engine.Task], request api.InboxRequest) (_ listing[engine.Task], count func() int) {
	type row struct {
		place
		task engine.Task
	}
	compare := func(a *row, b *place) int {
		order := cmp.Or(a.Key.compare(b.Key), bytes.Compare(a.Age, b.Age))
		if request.Reverse {
			order = -order
		}
		return cmp.Or(a.Group.compare(b.Group), order)
	}
	var rows []*row
	for age, task := range list("") {
		rows = append(rows, &row{place{in.sortKey(task, request.GroupBy), in.sortKey(task, request.Sort), []byte(age)}, task})
	}
	slices.SortFunc(rows, func(a, b *row) int { return compare(a, &b.place) })
	return func(after string) iter.Seq2[string, engine.Task] {
		rest := rows
		if last := new(place); json.Unmarshal([]byte(after), last) == nil { // anything else starts from the top
			rest = rows[sort.Search(len(rows), func(i int) bool { return compare(rows[i], last) > 0 }):]
		}
		return func(yield func(string, engine.Task) bool) {
			for _, r := range rest {
				position, _ := json.Marshal(r.place) // its numbers are finite
				if !yield(string(position), r.task) {
					return
				}
			}
		}
	}, func() int { return len(rows) }
}

// sortedPageSize lets pages grow with the list. Each one sorts all of it, so at a fixed size
// reading them all would take quadratic time.
func sortedPageSize(paging api.Paging, total int) int {
	const mostPages = 8
	largest := max(api.MaxPageSize, total/mostPages+1)
	if paging.Limit <= 0 {
		return largest
	}
	return min(paging.Limit, largest)
}
