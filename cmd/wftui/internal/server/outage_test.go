package server

import (
	"strings"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"

	"github.com/wftui/wftui/storage/postgres/pgtest"
)

func TestASignInWithoutTheDatabaseSaysWhyAndNoMore(t *testing.T) {
	t.Parallel()
	database := pgtest.Start(t)
	s := startSite(t, newWorkspace(t, "store: "+database.NewURL()))
	reviewer := s.person("reviewer")
	stranger, _ := s.stranger("stranger")

	database.Crash()
	for _, p := range []*person{reviewer, stranger} {
		output, status := p.run("inbox", "-v") // the harness's log level hides banners
		if status != 255 || !strings.Contains(output, "the database is not available; try again later") || strings.Contains(output, "user=wftui") {
			t.Errorf("%s got status %d:\n%s", p.name, status, output)
		}
	}
	database.Resume()
	eventually(t, "the reviewer is let in again", func() bool {
		_, status := reviewer.run("inbox")
		return status == 0
	})
}

func TestAServerWaitsForItsDatabase(t *testing.T) {
	t.Parallel()
	database := pgtest.Start(t)
	ws := newWorkspace(t, "store: "+database.NewURL())
	database.Crash()
	go func() {
		clock := ws.Clock.(*clockwork.FakeClock)
		if clock.BlockUntilContext(t.Context(), 1) == nil {
			database.Resume()
			clock.Advance(time.Minute)
		}
	}()
	if _, status := startSite(t, ws).person("reviewer").run("inbox"); status != 0 {
		t.Errorf("the inbox has the status %d", status)
	}
}
