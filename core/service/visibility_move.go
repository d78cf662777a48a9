package service

import (
	"slices"
	"strings"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
)

const movedFrom = "from "

// followsMoves reports whether the caller may learn where an instance's payload has been moved to. Having
// started it or acted on it is not enough, since a path can be a secret itself.
func (in *view) followsMoves(instance *flow.Instance) bool {
	if !instance.Displaced || !instance.HasPath() || in.user.Can(access.Read, instance.Payload) {
		return true
	}
	for _, relative := range engine.Kin(in.r, instance) {
		for token := range engine.OpenTasks(relative) {
			if in.standsFor(token.Task.Assignee) && in.opensPayload(engine.Task{Instance: relative, Token: token}) {
				return true
			}
		}
	}
	return false
}

// payloadPath returns an instance's payload, or where that began if the caller may not follow its moves.
func (in *view) payloadPath(instance *flow.Instance) string {
	if in.followsMoves(instance) {
		return instance.Payload
	}
	for _, entry := range engine.History(in.r, instance) {
		if first, isMove := strings.CutPrefix(entry.Detail, movedFrom); isMove && entry.Kind == flow.WasMoved {
			return first
		}
	}
	return instance.Payload
}

// historyOf returns an instance's recent history without the paths that payloadPath holds back.
func (in *view) historyOf(instance *flow.Instance) []flow.Entry {
	history := engine.RecentHistory(in.r, instance)
	if in.followsMoves(instance) {
		return history
	}
	history = slices.Clone(history)
	for i, entry := range history {
		if entry.Kind == flow.WasMoved && strings.HasPrefix(entry.Detail, movedFrom) {
			history[i].Detail = ""
		}
	}
	return history
}
