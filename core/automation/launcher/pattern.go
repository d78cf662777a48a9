package launcher

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/dlclark/regexp2/v2"

	"github.com/wftui/wftui/core/internal/regex"
)

// MaxPatternBytes limits a regular expression.
const MaxPatternBytes = 4 << 10

func init() {
	regexp2.SetTimeoutCheckPeriod(timePerChange / 2) // by default it notices a time-out only after 100 ms
}

// pattern is a Java regular expression over a whole text. Go's engine runs it where it can, since that never
// backtracks. A pattern belongs to one goroutine.
type pattern struct {
	written      string
	size         int // of its program, in instructions
	linear       *regexp.Regexp
	backtracking *regexp2.Regexp
	prefix       string   // that every match starts with
	literals     []string // that every match holds, which rules most texts out cheaply
	openEnded    bool     // it is only the prefix and .*, as most globs are
}

// withoutLookaround turns lookaround into plain groups, so that Go can parse a pattern to find its literals.
var withoutLookaround = strings.NewReplacer("(?!", "(?:.|", "(?=", "(?:.|", "(?<!", "(?:.|", "(?<=", "(?:.|")

func compilePattern(written string) (p *pattern, err error) {
	if len(written) > MaxPatternBytes {
		return nil, fmt.Errorf("it is longer than %d KiB", MaxPatternBytes>>10)
	}
	if _, err := regexp2.Compile(written, regexp2.RE2); err != nil { // on its own, so that it cannot close the group around it
		return nil, err
	}
	whole := `\A(?:` + written + `)\z`
	p = &pattern{written: written, size: regex.Size(whole)}
	// Go's engine lacks lookaround, and writes each repeat out, which for a{1000} takes much memory.
	if p.size > 0 && p.size <= maxLinearSize(written) {
		p.linear, err = regexp.Compile(whole)
	} else {
		p.backtracking, err = regexp2.Compile(whole, regexp2.RE2)
	}
	if err != nil {
		return nil, err
	}
	if outline, err := syntax.Parse(withoutLookaround.Replace(written), syntax.Perl); err == nil && outline.Op == syntax.OpConcat {
		p.findLiterals(outline.Sub)
		p.openEnded = written == regexp.QuoteMeta(p.prefix)+".*"
	}
	return p, nil
}

func maxLinearSize(written string) int { return 1000 + 10*len(written) }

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

// mayMatch is a quick test that a text has the prefix and the literals, without which it cannot match.
func (p *pattern) mayMatch(text string) bool {
	return strings.HasPrefix(text, p.prefix) && !slices.ContainsFunc(p.literals, func(literal string) bool { return !strings.Contains(text, literal) })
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

// isLiteral reports whether a text has no special characters but dots, and so is meant literally.
func isLiteral(text string) bool { return !strings.ContainsAny(text, `\*+?()[]{}|^$`) }

// compileGlob reads a plain path as that node and all below it.
func compileGlob(glob string) (*pattern, error) {
	if isLiteral(glob) {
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
