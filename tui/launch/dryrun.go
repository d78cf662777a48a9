package launch

import (
	"fmt"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/tui/draw"
	"github.com/wftui/wftui/tui/preview"
	"github.com/wftui/wftui/tui/theme"
	"github.com/wftui/wftui/tui/ui"
	"github.com/wftui/wftui/tui/widget"
)

func dryRun(s *ui.Session, request runRequest) {
	request.DryRun = true
	s.Inform("Trying the first payloads…")
	ui.Do(s, request.job(), func(run api.Run) {
		s.DismissToast()
		title := fmt.Sprintf("Dry run on %d of %s; nothing was changed", len(run.Samples), Payloads(run.Total))
		widget.Tell(s, title, func(width int) draw.Block {
			var forecasts []draw.Block
			for _, sample := range run.Samples {
				forecasts = append(forecasts, draw.Section(sample.Payload, forecast(s.Theme(), sample, width), width))
			}
			return draw.Paragraphs(forecasts...).Or("Nothing matches")
		})
	})
}

func forecast(t *theme.Theme, sample api.Forecast, width int) (lines draw.Block) {
	for _, change := range sample.Changes {
		change.Path = sample.Within(change.Path)
		lines = append(lines, preview.Differences(t, []api.Difference{change}, width)...)
	}
	for _, prospect := range sample.Prospects() {
		verb := draw.Faint("› " + prospect.Verb + " ")
		if prospect.Failure {
			verb = draw.Bad("✗ " + prospect.Verb + " ")
		}
		lines = append(lines, draw.Hang(verb, draw.Plain(prospect.Object), width)...)
	}
	return draw.Paragraphs(lines, preview.Manifest(t, sample.Manifest, width))
}
