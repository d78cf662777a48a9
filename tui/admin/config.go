package admin

import (
	"maps"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

type configFile struct{ name, text string }

// configuration shows the files that "config export" writes, and applies edits to them.
type configuration struct {
	*widget.Browser[configFile, configFile]
	session *ui.Session
}

func newConfiguration(s *ui.Session) *configuration {
	return &configuration{session: s, Browser: widget.NewBrowser(s, widget.Rows[configFile]{
		Title: "Configuration", Noun: "file", Search: "name or text",
		ID:   func(f configFile) string { return f.name },
		Copy: func(f configFile) string { return f.text },
		Fetch: func(search string, _ api.Paging) ui.Job[api.Page[configFile]] {
			files := ui.Map(ui.Call(api.ExportConfig, api.None{}), configFiles)
			return widget.Whole(files, search, func(f configFile) string { return f.name + " " + f.text })
		},
		Columns: []widget.Column[configFile]{{Title: "File", Width: 24, Grow: 1, Cell: func(f configFile) draw.Line { return draw.Plain(f.name) }}},
	}, widget.Details[configFile, configFile]{
		Load: widget.Itself[configFile],
		Tabs: []widget.Tab[configFile]{{Title: "Text", Draw: func(f configFile, width int) draw.Block { return textLines(f.text, width) }}},
	})}
}

// configFiles lists the files in the order of their places, without those that only keep a folder.
func configFiles(exported api.ExportedConfig) (files []configFile) {
	names := slices.Sorted(maps.Keys(exported.Files))
	for _, place := range api.ConfigPlaces {
		for _, name := range names {
			if api.ConfigPlaceOf(name) == place && exported.Files[name] != "" {
				files = append(files, configFile{name, exported.Files[name]})
			}
		}
	}
	return files
}

// textLines keeps each line's indent.
func textLines(source string, width int) (block draw.Block) {
	for line := range strings.SplitSeq(strings.TrimRight(source, "\n"), "\n") {
		words := strings.TrimLeft(line, " ")
		block = append(block, draw.Hang(draw.Space(min(len(line)-len(words), width/2)), draw.Plain(words), width)...)
	}
	return block
}

func (c *configuration) Actions() []ui.Action {
	return append([]ui.Action{
		c.OnRow(ui.Action{Keys: "e", Name: "edit", Help: "Edit the file, see what that changes, and apply it", Footer: true}, nil, c.edit),
		{Keys: "n", Name: "new file", Help: "Write or paste a model, launcher, reminder or template", Footer: true, Run: func() { c.edit(configFile{}) }},
	}, c.Browser.Actions()...)
}

func (c *configuration) edit(file configFile) {
	form := widget.Form{Title: "Edit " + file.name, Verb: "compare", Fields: []widget.Field{
		{Name: "text", Type: api.LongTextField, Rows: 11, Required: true, Value: file.text},
	}}
	if file.name == "" {
		form.Title = "New configuration file"
		form.Fields = slices.Insert(form.Fields, 0, widget.Field{Name: "name", Required: true, Hint: "such as templates/task.subject"})
	}
	var request api.ConfigRequest
	widget.Ask(c.session, form, func(v widget.Values) ui.Job[api.ConfigChanges] {
		name := file.name + strings.TrimSpace(v["name"])
		// Deleting a line of a list asks for its removal. A file in a folder says nothing of its neighbours.
		request = api.ConfigRequest{Files: api.ConfigFiles{name: v["text"]}, Prune: file.name != "" && !strings.Contains(name, "/")}
		return ui.Call(api.DiffConfig, request)
	}, func(found api.ConfigChanges) { c.review(request, found) })
}

func (c *configuration) review(request api.ConfigRequest, found api.ConfigChanges) {
	s := c.session
	found.Changes = slices.DeleteFunc(found.Changes, func(change api.ConfigChange) bool { return change.Action == api.ConfigKeep })
	if len(found.Changes) == 0 {
		s.Conclude("Nothing differs", found.Warnings)
		return
	}
	const listed = 8
	var words []string
	slices.Reverse(found.Changes) // so that removals are never cut off
	for _, change := range found.Changes[:min(len(found.Changes), listed)] {
		words = append(words, string(change.Action)+" "+change.Kind+" "+change.Name)
	}
	if len(found.Changes) > listed {
		words = append(words, "and more")
	}
	widget.Confirm(s, widget.Question{Verb: "apply", Target: found.Summary(), Detail: ui.Sentence(strings.Join(words, "; ")) + "."}, func() {
		ui.Do(s, ui.Call(api.ApplyConfig, request), func(applied api.ConfigChanges) { s.Conclude("Applied "+applied.Summary(), applied.Warnings) })
	})
}
