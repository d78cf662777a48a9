package repository_test

import (
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

func TestWhoeverHadACopyKeptIsNotItsEditor(t *testing.T) {
	for want, props := range map[string]content.Properties{"author": {content.ModifiedByProp: content.String("author")}, "": nil} {
		copied := content.NewPage(props)
		copied.ID = content.ID(uuid.New())
		must(t, openInMemory(t).Update(t.Context(), func(tx *storage.Tx) error {
			ref := repository.AdoptFormat1(tx, "/content/news", copied, time.Now(), "scheduler")
			if got := repository.Format1Editor(tx, history.Get(tx, ref)); got != want {
				t.Errorf("the editor is %q, want %q", got, want)
			}
			return nil
		}))
	}
}
