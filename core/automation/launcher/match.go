package launcher

import (
	"fmt"
	"strings"
	"time"

	"github.com/wftui/wftui/core/internal/regex"
)

// matches fails only if it runs out of time or memory.
func (p *pattern) matches(text string, a *allowance) (bool, error) {
	switch {
	case !p.mayMatch(text):
		return false, nil
	case p.openEnded && !strings.Contains(text, "\n"):
		return true, nil
	}
	var matched, finished bool
	if a.left > 0 && p.linear != nil {
		matched, finished = p.matchLinear(text, a)
	} else if a.left > 0 {
		matched, finished = p.matchBacktracking(text, a)
	}
	if !finished {
		return false, fmt.Errorf("matching %s against %.200q exceeded the launcher's limit of time or memory; simplify the expression", p.written, text)
	}
	return matched, nil
}

func (p *pattern) matchLinear(text string, a *allowance) (matched, finished bool) {
	const slowestStep = 20 * time.Nanosecond // of one instruction on one byte
	worst, start := time.Duration(p.size*(len(text)+1))*slowestStep, time.Now()
	// What passes beyond the worst case is the machine's load, and not the pattern's fault.
	defer func() { a.left -= min(time.Since(start), worst) }()
	if worst < timePerChange {
		return p.linear.MatchString(text), true
	}
	return regex.MatchWhile(p.linear, text, func() bool { return time.Since(start) < a.left })
}

func (p *pattern) matchBacktracking(text string, a *allowance) (matched, finished bool) {
	start := time.Now()
	p.backtracking.MatchTimeout = a.left
	matched, err := p.backtracking.MatchString(text)
	a.left -= time.Since(start)
	return matched, err == nil
}
