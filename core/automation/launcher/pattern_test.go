package launcher

import (
	"strings"
	"testing"

	"github.com/wftui/wftui/core/site/content"
)

func FuzzShortcutsAgreeWithTheExpression(f *testing.F) {
	for _, glob := range []string{"/content/site", "/content/site/.*", "/content/dam(/((?!/subassets).)*/)renditions/original", "/content/(?i)SITE/a|/b"} {
		f.Add(glob, "/content/site/a")
	}
	f.Fuzz(func(t *testing.T, glob, path string) {
		p, err := compileGlob(glob)
		if err != nil || content.CheckName(strings.ReplaceAll(path, "/", "")) != nil {
			return
		}
		got, err := p.matches(path)
		want, slow := (&pattern{linear: p.linear, backtracking: p.backtracking}).matches(path)
		if got != want && err == nil && slow == nil {
			t.Errorf("%q on %q gives %v", glob, path, got)
		}
	})
}
