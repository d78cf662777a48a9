package inbox

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

const noGroups = "nothing"

func (s *screen) views() []ui.Action {
	return []ui.Action{
		{Keys: "f", Name: "filter", Help: "Show one model's or one step's tasks", Run: s.askFilter},
		{Keys: "!", Name: "overdue", Help: "Show only the overdue tasks, or all", Run: s.change(func() { s.query.Overdue = !s.query.Overdue })},
		{Keys: "s", Name: "sort", Help: "Sort by age, due time, model, step, priority or any variable", Run: func() {
			s.pickKey("Sort by", nil, func(key string) { s.query.Sort, s.query.Reverse = key, false })
		}},
		{Keys: "S", Name: "reverse", Help: "Reverse the order", Run: s.change(func() { s.query.Reverse = !s.query.Reverse })},
		{Keys: "v", Name: "group", Help: "Group by any of those", Run: func() {
			s.pickKey("Group by", []string{noGroups}, func(key string) {
				if s.query.GroupBy = key; key == noGroups {
					s.query.GroupBy = ""
				}
			})
		}},
		{Keys: "E", Name: "everyone's", Help: "Show everyone's tasks, or only your own", Needs: api.Overseers, Run: s.change(func() {
			s.query.All = !s.query.All
			s.Title = map[bool]string{false: "Inbox", true: "Everyone's tasks"}[s.query.All]
		})},
	}
}

func (s *screen) change(query func()) func() {
	return func() {
		query()
		s.Reset()
	}
}

func (s *screen) fetch(search string, paging api.Paging) ui.Job[api.Page[api.Task]] {
	request := s.query
	request.Search, request.Paging, request.Sizes = search, paging, true
	return s.withoutHeld(ui.Call(api.Inbox, request))
}

func (s *screen) group(task api.Task) string {
	if s.query.GroupBy == "" {
		return ""
	}
	return cmp.Or(task.Group, "no "+s.query.GroupBy)
}

func (s *screen) pickKey(title string, more []string, picked func(key string)) {
	keys := slices.Concat([]string{"age", "due", "priority", "model", "step", "payload", "assignee", "initiator"}, more)
	variables := map[string]bool{}
	for _, task := range s.Loaded() {
		for name := range task.Variables {
			variables[name] = true
		}
	}
	choices := widget.Choices(keys)
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if !slices.Contains(keys, name) {
			choices = append(choices, widget.Choice{Value: name, Detail: "variable"})
		}
	}
	widget.Pick(s.session, widget.Picker{Title: title, Choices: choices, Other: "a variable or payload property"}, func(key string) {
		picked(key)
		s.Reset()
	})
}

func (s *screen) askFilter() {
	like := api.Task{Model: "a model's id", Step: "a step's id"}
	if task, ok := s.Current(); ok {
		like = api.Task{Model: "such as " + task.Model, Step: "such as " + task.Step}
	}
	widget.Collect(s.session, widget.Form{Title: "Filter tasks", Verb: "filter", Fields: []widget.Field{
		{Name: "model", Value: s.query.Model, Hint: like.Model},
		{Name: "step", Value: s.query.Step, Hint: like.Step},
	}}, func(values widget.Values) {
		s.query.Model, s.query.Step = strings.TrimSpace(values["model"]), strings.TrimSpace(values["step"])
		s.Reset()
	})
}

func (s *screen) clearFilter() { s.query.Model, s.query.Step, s.query.Overdue = "", "", false }

func (s *screen) describeFilter() string {
	var overdue draw.Line
	if s.query.Overdue {
		overdue = draw.Plain("overdue")
	}
	return draw.Dotted(overdue, draw.Plain(s.query.Model), draw.Plain(s.query.Step)).String()
}

func (s *screen) describeOrder() string {
	var parts []string
	if s.query.GroupBy != "" {
		parts = append(parts, "grouped by "+s.query.GroupBy)
	}
	if s.query.Sort != "" {
		parts = append(parts, "by "+s.query.Sort)
	}
	if s.query.Reverse {
		parts = append(parts, "reversed")
	}
	return strings.Join(parts, ", ")
}
