package regex

import (
	"io"
	"regexp"
	"strings"
)

// MatchWhile is MatchString that can be stopped. It asks goOn at intervals, and gives up once that says no.
func MatchWhile(re *regexp.Regexp, text string, goOn func() bool) (matched, finished bool) {
	reader := &stoppableReader{text: strings.NewReader(text), goOn: goOn}
	matched = re.MatchReader(reader)
	return matched && !reader.stopped, !reader.stopped
}

// stoppableReader ends its text early, which is the only way to stop Go's engine.
type stoppableReader struct {
	text    *strings.Reader
	goOn    func() bool
	read    int
	stopped bool
}

func (r *stoppableReader) ReadRune() (rune, int, error) {
	const runesPerCheck = 64
	r.read++
	if r.stopped || r.read%runesPerCheck == 0 && !r.goOn() {
		r.stopped = true
		return 0, 0, io.EOF
	}
	return r.text.ReadRune()
}
