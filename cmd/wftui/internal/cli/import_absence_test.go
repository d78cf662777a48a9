package cli

import (
	"strings"
	"testing"
	"time"
)

func TestAWatchPrunesOnlyAFileThatStaysAway(t *testing.T) {
	watched, start := absences{}, time.Now()
	for _, look := range []struct {
		after time.Duration
		files string
		waits bool
	}{
		{0, "a.md b.md empty/", false},
		{time.Minute, "a.md~ b.md empty/new.md", true}, // however long ago it was last seen
		{time.Minute + time.Second, "a.md a.md~ b.md empty/new.md", false},
		{2 * time.Minute, "a.md~ b.md empty/new.md", true}, // its first absence does not count
		{2*time.Minute + pruneAfter/2, "a.md~ b.md empty/new.md", true},
		{2*time.Minute + pruneAfter, "a.md~ b.md empty/new.md", false},
		{3 * time.Minute, "a.md~ b.md empty/new.md", false},
	} {
		scan := new(folderScan)
		for name := range strings.FieldsSeq(look.files) {
			scan.add(scannedFile{name: name})
		}
		if err := watched.note(scan, start.Add(look.after)); (err != nil) != look.waits {
			t.Errorf("%+v: got %v", look, err)
		}
	}
}
