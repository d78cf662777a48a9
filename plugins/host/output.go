package host

import (
	"bytes"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/jonboulle/clockwork"

	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/plugin"
)

const (
	journalLines = 200
	longestLine  = 2 << 10
	lastLines    = 15 // shown beside a failure
)

// journal keeps a plugin's latest log lines, across its processes.
type journal struct {
	clock   clockwork.Clock
	changed func() // if set, is told of each line

	mu      sync.Mutex
	lines   []plugin.LogLine
	secrets []string          // in each spelling, the longest first
	hider   *strings.Replacer // of those; nil while there are none
}

// hide adds values that must not be shown. Those that it was given before stay hidden, since a process
// that started before a secret was changed may still print the old one.
func (j *journal) hide(secrets []string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, secret := range secrets {
		for _, spelling := range spellingsOf(secret) {
			if spelling != "" && !slices.Contains(j.secrets, spelling) {
				j.secrets = append(j.secrets, spelling)
			}
		}
	}
	// One secret may begin with another, as a token may with its user's name.
	slices.SortFunc(j.secrets, func(a, b string) int { return len(b) - len(a) })
	var replacements []string
	for _, secret := range j.secrets {
		replacements = append(replacements, secret, "[secret]")
	}
	if replacements != nil {
		j.hider = strings.NewReplacer(replacements...)
	}
}

// spellingsOf returns a secret as it is, as it stands between quotes, and as it stands in a URL.
// Output comes a line at a time, so each of its lines counts.
func spellingsOf(secret string) (spellings []string) {
	for _, line := range strings.FieldsFunc(secret, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = strings.TrimSpace(line)
		quoted, inQuery := strconv.Quote(line), url.QueryEscape(line)
		inComponent := strings.ReplaceAll(inQuery, "+", "%20")     // as JavaScript and Python write a space
		withSlashes := strings.ReplaceAll(inComponent, "%2F", "/") // as Python's quote leaves them
		spellings = append(spellings, line, quoted[1:len(quoted)-1], inQuery, inComponent, withSlashes, url.PathEscape(line))
	}
	return spellings
}

func (j *journal) redact(s string) string {
	j.mu.Lock()
	hider := j.hider
	j.mu.Unlock()
	if hider == nil {
		return s
	}
	return hider.Replace(s)
}

// add returns the line as it was kept.
func (j *journal) add(line string) string {
	line = j.redact(line)
	line = text.Line(line[:min(len(line), longestLine)])
	j.mu.Lock()
	defer j.mu.Unlock()
	j.lines = append(latest(j.lines, journalLines-1), plugin.LogLine{Time: j.clock.Now(), Text: line})
	if j.changed != nil {
		j.changed()
	}
	return line
}

func (j *journal) has(line string) bool {
	return slices.ContainsFunc(j.recent(), func(kept plugin.LogLine) bool { return kept.Text == line })
}

func (j *journal) recent() []plugin.LogLine {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.lines)
}

func latest[T any](list []T, n int) []T { return list[max(0, len(list)-n):] }

// output is what one process prints.
type output struct {
	journal *journal

	mu    sync.Mutex
	last  []string
	crash string // the first line of a Go crash report, whose first lines say more than its last
}

func (o *output) add(line string) {
	if strings.TrimSpace(line) == "" {
		return
	}
	line = o.journal.add(line)
	if strings.Contains(line, "node:internal/") { // Node's own frames would push the cause out of the last lines
		return
	}
	line = strings.ToValidUTF8(line[:min(len(line), 300)], "")
	o.mu.Lock()
	defer o.mu.Unlock()
	if strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") {
		o.last, o.crash = latest(o.last, lastLines/3), line
	}
	if o.crash == "" || len(o.last) < lastLines {
		o.last = append(latest(o.last, lastLines-1), line)
	}
}

// lastWords returns the latest lines, to end an error with. Failures are grouped by their first line,
// so that gets only the heading of a crash report: other output differs from call to call.
func (o *output) lastWords() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.last) == 0 {
		return ""
	}
	words := "\n— its last output:\n  " + strings.Join(o.last, "\n  ")
	if o.crash != "" {
		return ": " + o.crash + words
	}
	return words
}

// summary is an error without the output or the stack that follows it.
func summary(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}

func (o *output) stream() *lineWriter { return &lineWriter{output: o} }

// lineWriter cuts one of a process's streams into lines.
type lineWriter struct {
	output  *output
	first   chan<- string // if set, gets the first line instead
	partial []byte
}

func (w *lineWriter) Write(printed []byte) (int, error) {
	for piece := range bytes.Lines(printed) {
		// Twice what is kept, so that a secret which straddles the cut is still recognised.
		w.partial = append(w.partial, piece[:min(len(piece), 2*longestLine-len(w.partial))]...)
		if piece[len(piece)-1] == '\n' {
			w.flush()
		}
	}
	return len(printed), nil
}

func (w *lineWriter) flush() {
	line := strings.TrimRight(string(w.partial), "\r\n")
	if w.first != nil && len(w.partial) > 0 {
		w.first <- w.output.journal.redact(line)
		w.first = nil
	} else {
		w.output.add(line)
	}
	w.partial = w.partial[:0]
}
