package inbox

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/entries"
	"github.com/wftui/wftui/tui/preview"
	"github.com/wftui/wftui/tui/ui"
)

func (s *screen) listEntries() ui.Action {
	isNoRelease := func(task api.Task) string {
		if !strings.HasPrefix(task.Payload, api.ReleasePrefix) {
			return "this task is about one payload, and not a release"
		}
		return ""
	}
	action := ui.Action{Keys: "V", Name: "entries", Help: "Read a release entry by entry, and mark what you have viewed", Footer: true}
	return s.OnRow(action, isNoRelease, func(task api.Task) { entries.Show(s.session, strings.TrimPrefix(task.Payload, api.ReleasePrefix)) })
}

// releaseSummary says what a release's task is about, and which entries are left to read.
func releaseSummary(detail api.TaskDetail, width int) draw.Block {
	const listed = 12
	if detail.Release == nil {
		return nil
	}
	unread := slices.DeleteFunc(slices.Clone(detail.Manifest), func(e api.ManifestEntry) bool { return e.Viewed })
	progress := fmt.Sprintf("%d of %d viewed", len(detail.Manifest)-len(unread), len(detail.Manifest))
	block := draw.Stack(
		draw.Dotted(draw.Strong(detail.Release.Size()), preview.ReleaseTimes(*detail.Release)).Wrap(width),
		draw.Dotted(draw.Plain(progress), draw.Join(draw.Accent("V"), draw.Faint(" goes through them"))).Wrap(width))
	for _, entry := range unread[:min(len(unread), listed)] {
		action := preview.Action(entry.Action).Fit(11)
		block = append(block, draw.Join(action, draw.Plain(entry.Path).ClipStart(width-action.Width())))
	}
	if len(unread) > listed {
		block = append(block, draw.Faint("and "+text.Number(len(unread)-listed)+" more"))
	}
	return block
}
