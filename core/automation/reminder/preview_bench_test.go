package reminder_test

import (
	"flag"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/mail/sink"
)

var sizes = flag.String("instances", "10000,100000", "the sizes of workspace that BenchmarkPreview compares")

// BenchmarkPreview previews 100 stalled tasks in 20 groups. Half of the other instances wait in the
// same step, but not for long enough, and half have ended.
func BenchmarkPreview(b *testing.B) {
	const stalled = 100
	for size := range strings.SplitSeq(*sizes, ",") {
		instances, err := strconv.Atoi(size)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(size, func(b *testing.B) {
			s := newSite(b, sink.Options{})
			s.save("")
			for i := range stalled {
				s.submit(fmt.Sprint("page", i), fmt.Sprint("REQ-", i%20))
			}
			s.Advance(9 * text.Day)
			s.fill(instances - stalled)
			s.Restart() // so that both sizes are read from disk

			var batch api.Batch
			for b.Loop() {
				batch = call(s, api.PreviewBatch, api.PreviewRequest{Rule: "legal", Replaces: batch.ID})
			}
			if len(batch.Emails) != 20 || len(batch.Emails[0].Items) != 5 {
				b.Fatalf("the batch has %d emails", len(batch.Emails))
			}
		})
	}
}

func (s *site) fill(instances int) {
	models := []string{"publish-approval", s.Sync(`{id: automatic, steps: [{process: noop}]}`)}
	var starts errgroup.Group
	starts.SetLimit(512)
	for i := range instances {
		starts.Go(func() error {
			_, err := api.Start.Call(s.T.Context(), s.Admin, api.StartRequest{Model: models[i%2], Payload: fmt.Sprint("https://example.com/", i)})
			return err
		})
	}
	s.Must(starts.Wait())
}
