package service

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
)

// summarise adds what a person knows a request by: its page's title, and what was last said about it.
func (in *view) summarise(shown api.Instance, instance *flow.Instance) api.Instance {
	shown.PayloadTitle = in.payloadTitle(instance)
	for _, relative := range engine.Lineage(in.r, instance.ID) {
		if !in.seesInstance(relative) {
			continue
		}
		for _, entry := range engine.RecentHistory(in.r, relative) {
			if entry.Comment != "" && entry.By.User != "" && (shown.LatestComment == nil || !entry.Time.Before(shown.LatestComment.Time)) {
				shown.LatestComment = &api.Remark{Time: entry.Time, By: entry.By.User, Text: entry.Comment}
			}
		}
	}
	return shown
}

// payloadTitle is "" unless the caller may read the payload.
func (in *view) payloadTitle(instance *flow.Instance) string {
	if !instance.HasContent() || !in.reads(instance.Payload) {
		return ""
	}
	if node := repository.Node(in.r, instance.Payload); node != nil {
		return node.Title()
	}
	return ""
}

// searchedTexts are those that a search of instances looks in.
func searchedTexts(shown api.Instance) []string {
	texts := []string{shown.Payload, shown.PayloadTitle, shown.Model, shown.ModelTitle, string(shown.State)}
	if shown.LatestComment != nil {
		texts = append(texts, shown.LatestComment.By, shown.LatestComment.Text)
	}
	for _, place := range shown.Waiting {
		texts = append(texts, place.Title, place.Holder)
	}
	return texts
}
