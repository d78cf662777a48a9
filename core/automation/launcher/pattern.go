package launcher

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
)

// Limits on a regular expression.
const (
	MaxPatternBytes = 4 << 10
	MatchTimeout    = 250 * time.Millisecond // for one that backtracks
)

// pattern is a Java regular expression over a whole text. Go's engine takes it where it can, since
// that needs no time limit.
type pattern struct {
	written      string
	linear       *regexp.Regexp
	backtracking *regexp2.Regexp
	prefix       string   // that every match starts with
	literals     []string // that every match holds, which rules most texts out cheaply
	openEnded    bool     // it is only the prefix and .*, as most globs are
}

// withoutLookaround keeps a pattern's outline, in a form that Go parses.
var withoutLookaround = strings.NewReplacer("(?!", "(?:.|", "(?=", "(?:.|", "(?<!", "(?:.|", "(?<=", "(?:.|")

func compilePattern(written string) (p *pattern, err error) {
	if len(written) > MaxPatternBytes {
		return nil, fmt.Errorf("it is longer than %d KiB", MaxPatternBytes>>10)
	}
	if _, err := regexp2.Compile(written, regexp2.RE2); err != nil { // on its own, so that it cannot close the group around it
		return nil, err
	}
	p = &pattern{written: written}
	whole := `\A(?:` + written + `)\z`
	if p.linear, err = regexp.Compile(whole); err != nil {
		if p.backtracking, err = regexp2.Compile(whole, regexp2.RE2); err != nil {
			return nil, err
		}
		p.backtracking.MatchTimeout = MatchTimeout
	}
	if outline, err := syntax.Parse(withoutLookaround.Replace(written), syntax.Perl); err == nil && outline.Op == syntax.OpConcat {
		p.findLiterals(outline.Sub)
		p.openEnded = written == regexp.QuoteMeta(p.prefix)+".*"
	}
	return p, nil
}

func (p *pattern) findLiterals(parts []*syntax.Regexp) {
	for i, part := range parts {
		switch {
		case part.Op != syntax.OpLiteral || part.Flags&syntax.FoldCase != 0:
		case i == 0:
			p.prefix = string(part.Rune)
		default:
			p.literals = append(p.literals, string(part.Rune))
		}
	}
}

// admits reports whether a text has all that every match has.
func (p *pattern) admits(text string) bool {
	return strings.HasPrefix(text, p.prefix) && !slices.ContainsFunc(p.literals, func(literal string) bool { return !strings.Contains(text, literal) })
}

// matches fails only if it runs out of time or memory.
func (p *pattern) matches(text string) (bool, error) {
	switch {
	case !p.admits(text):
		return false, nil
	case p.openEnded && !strings.Contains(text, "\n"):
		return true, nil
	case p.linear != nil:
		return p.linear.MatchString(text), nil
	}
	matched, err := p.backtracking.MatchString(text)
	if err != nil {
		return false, fmt.Errorf("matching %s against %.200q exceeded its limit of %v; simplify the expression", p.written, text, MatchTimeout)
	}
	return matched, nil
}

// mayStartWith reports whether a text that starts with first might match.
func (p *pattern) mayStartWith(first rune) bool {
	outline, err := syntax.Parse(withoutLookaround.Replace(p.written), syntax.Perl)
	if err != nil {
		return true
	}
	program, err := syntax.Compile(outline.Simplify())
	if err != nil {
		return true
	}
	seen := map[uint32]bool{}
	var takes func(at uint32) bool
	takes = func(at uint32) bool {
		if seen[at] {
			return false
		}
		seen[at] = true
		switch inst := &program.Inst[at]; inst.Op {
		case syntax.InstMatch, syntax.InstFail:
			return false
		case syntax.InstAlt, syntax.InstAltMatch:
			return takes(inst.Out) || takes(inst.Arg)
		case syntax.InstCapture, syntax.InstEmptyWidth, syntax.InstNop:
			return takes(inst.Out)
		default:
			return inst.MatchRune(first)
		}
	}
	return takes(uint32(program.Start))
}

// plain reports whether a text would be meant as it is, although it may hold dots.
func plain(text string) bool { return !strings.ContainsAny(text, `\*+?()[]{}|^$`) }

// compileGlob takes a bare folder for its subtree.
func compileGlob(glob string) (*pattern, error) {
	if plain(glob) {
		if !strings.HasPrefix(glob, "/") {
			return nil, fmt.Errorf("the glob %.200q can match no path, since it does not start with a slash", glob)
		}
		glob = regexp.QuoteMeta(strings.TrimSuffix(glob, "/")) + "(?:/.*)?"
	}
	p, err := compilePattern(glob)
	if err != nil {
		return nil, fmt.Errorf("the glob must be a regular expression, like /content/my-site/.*: %.300s", err.Error())
	}
	return p, nil
}
