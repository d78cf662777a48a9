package main_test

import (
	"strings"
	"testing"
)

func TestReleasesGuide(t *testing.T) {
	t.Parallel()
	output := followGuide(t, "docs/releases.md", t.TempDir())
	for _, want := range []string{"/content/dam/hero.txt", "release spring", "The release spring is LIVE", "is ROLLED_BACK", "Rewrote the references in 1 document"} {
		if !strings.Contains(output, want) {
			t.Errorf("the output lacks %q:\n%s", want, output)
		}
	}
}
