package launcher

import (
	"strings"
	"testing"
	"time"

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
		got, err := p.matches(path, &allowance{left: MaxMatchTime})
		want, slow := (&pattern{linear: p.linear, backtracking: p.backtracking}).matches(path, &allowance{left: MaxMatchTime})
		if got != want && err == nil && slow == nil {
			t.Errorf("%q on %q gives %v", glob, path, got)
		}
	})
}

func TestSlowPatternsUseUpTheAllowance(t *testing.T) {
	for written, text := range map[string]string{
		`(\w+\s?)+(?!.)`:                     "The ultimate guide to ski touring around Mont Blanc in the winter season!",
		`(.*a.*b){100}[cd]`:                  strings.Repeat("ab", 4<<20),
		`(a?){1000}(a?){1000}(a?){1000}[cd]`: strings.Repeat("a", 2000),
	} {
		p, err := compilePattern(written)
		if err != nil {
			t.Fatal(err)
		}
		var a allowance
		a.beginChange()
		if _, err := p.matches(text, &a); err == nil || a.left > MaxMatchTime/2 {
			t.Errorf("%s gave %v, and left %v", written, err, a.left)
		}
	}
}

func TestALauncherThatRanOutStillMatchesOrdinaryText(t *testing.T) {
	p, err := compilePattern(`/content/[a-z]+/en`)
	if err != nil {
		t.Fatal(err)
	}
	a := allowance{left: -time.Second, refilled: time.Now()}
	a.beginChange()
	if matched, err := p.matches("/content/site/en", &a); !matched || a.left > timePerChange {
		t.Errorf("got %v, %v, with %v left", matched, err, a.left)
	}
}
