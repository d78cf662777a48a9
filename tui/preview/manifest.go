package preview

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/theme"
)

// Outline says in one line what a manifest changes in public, or nothing for an empty one.
func Outline(manifest []api.ManifestEntry) draw.Line {
	var published, values int
	for _, entry := range manifest {
		if !entry.Unchanged && entry.Action == api.Publish {
			published, values = published+1, values+len(entry.Changes)
		}
	}
	var parts []draw.Line
	if published > 0 {
		parts = append(parts, draw.Join(actionGlyph(api.Publish), draw.Faint("publishes "+text.Count(published, "path")+", "+text.Count(values, "change"))))
	}
	if withdrawals := Withdrawals(manifest); withdrawals != nil {
		parts = append(parts, withdrawals)
	}
	if len(parts) == 0 && len(manifest) > 0 {
		return draw.Faint("changes nothing in public")
	}
	return draw.Dotted(parts...)
}

// Withdrawals counts what a manifest takes down, or is nil.
func Withdrawals(manifest []api.ManifestEntry) draw.Line {
	withdrawn := 0
	for _, entry := range manifest {
		if !entry.Unchanged && entry.Action == api.Withdraw {
			withdrawn++
		}
	}
	if withdrawn == 0 {
		return nil
	}
	return draw.Warn("▼ takes down " + text.Count(withdrawn, "path"))
}

// Paths lists every path that goes live or comes down.
func Paths(manifest []api.ManifestEntry, width int) (paths draw.Block) {
	for _, entry := range manifest {
		paths = append(paths, manifestEntry(entry, width)...)
	}
	return paths
}

func actionGlyph(action api.PublicAction) draw.Line {
	if action == api.Withdraw {
		return draw.Warn("▼ ")
	}
	return draw.Good("▲ ")
}

// Action names what happens to a public path.
func Action(action api.PublicAction) draw.Line {
	return draw.Join(actionGlyph(action), draw.Plain(string(action)))
}

// Manifest lists every path that goes live or comes down, and then every value that changes at each.
// The paths come first, so that a long page does not hide what goes along with it.
func Manifest(t *theme.Theme, manifest []api.ManifestEntry, width int) draw.Block {
	var values []draw.Block
	for _, entry := range manifest {
		changes := Differences(t, entry.Changes, width)
		if len(manifest) > 1 {
			changes = draw.Section(draw.Plain(entry.Path).ClipStart(width-4).String(), changes, width)
		}
		values = append(values, sinceOldAddress(t, entry.OldAddress, entry.SinceOldAddress, width), changes)
	}
	return draw.Paragraphs(append([]draw.Block{Paths(manifest, width)}, values...)...)
}

func sinceOldAddress(t *theme.Theme, address string, differences []api.Difference, width int) draw.Block {
	return draw.Section(draw.Plain("Against its old address "+address).ClipStart(width-4).String(), Differences(t, differences, width), width)
}

func manifestEntry(entry api.ManifestEntry, width int) draw.Block {
	facts := []draw.Line{draw.Strong(entry.Path), draw.Faint(entry.Summary())}
	if entry.Unchanged {
		facts[0] = draw.Faint(entry.Path)
	}
	if len(entry.Authors) > 0 {
		facts = append(facts, draw.Faint("by "+strings.Join(entry.Authors, ", ")))
	}
	if entry.OnTime != nil {
		facts = append(facts, draw.Accent("from "+moment(*entry.OnTime)))
	}
	if entry.OffTime != nil {
		facts = append(facts, draw.Accent("until "+moment(*entry.OffTime)))
	}
	lines := draw.Hang(actionGlyph(entry.Action), draw.Dotted(facts...), width)
	if len(entry.UsedBy) > 0 {
		lines = append(lines, draw.Hang(draw.Bad("  ! "), draw.Bad("live pages use it: "+strings.Join(entry.UsedBy, ", ")), width)...)
	}
	return lines
}

func moment(t time.Time) string { return t.Format("2006-01-02 15:04 MST") }

// Concerns lists the refusals, other requests and schedules on a manifest's paths.
func Concerns(concerns []api.Concern, width int) (list draw.Block) {
	for _, concern := range concerns {
		glyph := draw.Warn("! ")
		if concern.Kind == api.ConcernRefusal {
			glyph = draw.Bad("✗ ")
		}
		list = append(list, draw.Hang(glyph, draw.Dotted(draw.Plain(concern.Text), draw.Faint(concern.Path), draw.Faint(moment(concern.Time))), width)...)
	}
	return list
}

// GravestConcern is the line that a task shows above every tab, so that a refusal cannot be overlooked.
func GravestConcern(concerns []api.Concern) draw.Line {
	if len(concerns) == 0 {
		return nil
	}
	sentence := func(c api.Concern) string { return path.Base(c.Path) + " " + c.Text }
	line := draw.Warn("! " + sentence(concerns[0]))
	if i := slices.IndexFunc(concerns, func(c api.Concern) bool { return c.Kind == api.ConcernRefusal }); i >= 0 {
		line = draw.Bad("✗ " + sentence(concerns[i]))
	}
	if len(concerns) > 1 {
		line = draw.Join(draw.Faint("1 of "+text.Number(len(concerns))+" "), line)
	}
	return line
}

// Omissions lists what would go along, and why it does not.
func Omissions(omissions []api.Omission, width int) (list draw.Block) {
	for _, omission := range omissions {
		list = append(list, draw.Hang(draw.Warn("○ "), draw.Dotted(draw.Plain(omission.Path), draw.Faint(omission.Reason)), width)...)
	}
	return list
}
