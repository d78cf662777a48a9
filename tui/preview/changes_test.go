package preview

import (
	"slices"
	"testing"

	"github.com/wftui/wftui/core/api"
)

func TestAnAppendedSentenceLeavesTheWordBeforeItUnmarked(t *testing.T) {
	want := []api.Span{{Kind: "same", Text: "It is cold."}, {Kind: "added", Text: " Bring a hat."}}
	if got := between("It is cold.", "It is cold. Bring a hat."); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}
