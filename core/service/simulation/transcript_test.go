package simulation

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// action is one line of a transcript: an operation and the choices that it made.
type action struct {
	operation string
	words     []string
	outcome   string // a comment for the reader
}

type transcript []action

func (t transcript) String() string {
	var text strings.Builder
	for _, a := range t {
		line := strings.Join(append([]string{a.operation}, a.words...), " ")
		if a.outcome != "" {
			line = fmt.Sprintf("%-60s # %s", line, a.outcome)
		}
		text.WriteString(line + "\n")
	}
	return text.String()
}

func parseTranscript(text string) (t transcript) {
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		if words := strings.Fields(line); len(words) > 0 {
			t = append(t, action{operation: words[0], words: words[1:]})
		}
	}
	return t
}

// shrink drops as many actions as it can while the transcript still fails. Actions name pages and
// requests, not positions or ids, so the others keep their meaning.
func (t transcript) shrink(fails func(transcript) bool) transcript {
	for size := (len(t) + 1) / 2; size > 0; {
		before := len(t)
		for end := len(t); end > 0; end -= size {
			if shorter := slices.Concat(t[:max(0, end-size)], t[end:]); fails(shorter) {
				t = shorter
			}
		}
		if size > 1 || len(t) == before {
			size /= 2
		}
	}
	return t
}

// choices gives an operation its arguments: at random, or as a transcript recorded them.
type choices struct {
	random   *rand.Rand // nil in a replay
	serial   int        // differs for each action of a sequence
	recorded []string
	made     []string
}

// impossible is the panic that skips an operation which has nothing to act on.
type impossible struct{}

// oneOf picks a word. One that is listed twice is twice as likely.
func (c *choices) oneOf(candidates ...string) string {
	if len(candidates) == 0 {
		panic(&impossible{})
	}
	word := c.next(func() string { return candidates[c.random.IntN(len(candidates))] })
	if !slices.Contains(candidates, word) {
		panic(&impossible{})
	}
	return word
}

// unique returns a word that no other action has, so that it can be traced wherever it turns up.
func (c *choices) unique(prefix string) string {
	return c.next(func() string { return fmt.Sprintf("%s%03d", prefix, c.serial) })
}

func (c *choices) next(draw func() string) string {
	switch {
	case c.random != nil:
		c.made = append(c.made, draw())
	case len(c.made) < len(c.recorded):
		c.made = append(c.made, c.recorded[len(c.made)])
	default:
		panic(&impossible{})
	}
	return c.made[len(c.made)-1]
}
