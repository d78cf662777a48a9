package engine

import (
	"slices"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
)

// authorsOf returns the people whose words a step's edit can hold: whoever has chosen the change by starting
// a bulk run or by giving an input, and whoever has given a form a value that the step can read. Reviewers are returned apart.
//
// A plugin can read every variable, and nothing tells which it did. So beyond its payload only a text that no
// reviewer has been shown counts, or a note for the reviewers would keep it from publishing an index page.
func (c *Change) authorsOf(family []member, s *model.Step, edit content.Edit) (authors []string, forms history.Forms) {
	instance := family[0].Instance
	payload, _ := content.Split(instance.Payload)
	inPayload := content.Within(edit.Path, payload)
	isPlugin := s.Effects.Has(model.MayPublish)
	usesInput := func(name string) bool {
		_, given := instance.Variables[name]
		return given && s.Reads(name) && (inPayload || !isPlugin)
	}
	givesInput := func(m member) bool {
		version, err := c.versionOf(m.Instance)
		return err == nil && slices.ContainsFunc(version.Inputs, usesInput)
	}
	if instance.Run != 0 || slices.ContainsFunc(family, givesInput) {
		authors = append(authors, instance.Initiator.User)
	}
	for _, typed := range instance.TypedFor(s) {
		counts := typed.By != "" && (inPayload || s.Args.Reads(typed.Variable) || !wasShown(family, typed))
		if typed.InReview && inPayload && !slices.Contains(forms.Reviewers, typed.By) {
			forms = history.Forms{Request: family[len(family)-1].ID, Reviewers: append(forms.Reviewers, typed.By)}
		} else if !typed.InReview && counts && !slices.Contains(authors, typed.By) {
			authors = append(authors, typed.By)
		}
	}
	return authors, forms
}

func wasShown(family []member, typed flow.Typed) bool {
	return slices.ContainsFunc(family, func(m member) bool {
		return slices.ContainsFunc(m.Approvals, func(a flow.Approval) bool { return a.Covers(typed) })
	})
}
