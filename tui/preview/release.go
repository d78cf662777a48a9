package preview

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
)

// ReleaseState gives a release's state a glyph and a word.
func ReleaseState(r api.ReleaseSummary) draw.Line {
	switch {
	case r.Problem != "" && r.State != api.ReleaseEnded:
		return draw.Bad("! " + strings.ToLower(strings.ReplaceAll(string(r.State), "_", " ")))
	case r.State == api.ReleaseInReview:
		return draw.Accent("◆ in review")
	case r.State == api.ReleaseScheduled:
		return draw.Accent("◷ scheduled")
	case r.State == api.ReleaseLive:
		return draw.Good("▲ live")
	case r.State == api.ReleaseEnded:
		return draw.Faint("✓ ended")
	case r.State == api.ReleaseRolledBack:
		return draw.Warn("↩ rolled back")
	case r.State == api.ReleaseCancelled:
		return draw.Faint("✗ cancelled")
	default:
		return draw.Plain("○ draft")
	}
}

// ReleaseTimes says when a release goes live and ends, or when it did.
func ReleaseTimes(r api.ReleaseSummary) draw.Line {
	var parts []draw.Line
	add := func(label string, t *time.Time) {
		if t != nil {
			parts = append(parts, draw.Plain(label+moment(*t)))
		}
	}
	add("from ", cmp.Or(r.WentLive, r.At))
	if r.State != api.ReleaseCancelled {
		add("until ", cmp.Or(r.Finished, r.Until))
	}
	if r.At == nil && r.State == api.ReleaseInReview {
		parts = slices.Insert(parts, 0, draw.Plain("live once approved"))
	}
	return draw.Dotted(parts...)
}
