package cli

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/text"
)

// fact is one line of a detail view.
type fact struct{ label, value string }

// facts prints labelled values, aligned, and leaves out the empty ones.
func (s *session) facts(facts []fact) {
	rows := s.table()
	for _, f := range facts {
		if f.value != "" {
			rows.add(f.label, f.value)
		}
	}
	rows.flush()
}

const partIndent = "  "

// part prints a titled part of a detail view, a row for each item, unless it has none.
func part[T any](s *session, title string, items []T, row func(T) []string) {
	if len(items) == 0 {
		return
	}
	rows := s.table()
	rows.indent = partIndent
	rows.under(title)
	for _, item := range items {
		rows.add(row(item)...)
	}
	rows.flush()
}

// values prints named values as a part, in order of name.
func (s *session) values(title string, values data.Map) {
	part(s, title, slices.Sorted(maps.Keys(values)), func(name string) []string {
		return []string{name, values[name].String()}
	})
}

// document prints text of several lines, such as a diff: exactly, unless to a terminal.
func (s *session) document(lines string) {
	if s.env.Terminal {
		lines = text.Printable(lines)
	}
	fmt.Fprint(s.out, lines)
}

// moment writes a time in this machine's zone, and the zero time as "".
func moment(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Local().Format("2006-01-02 15:04:05 MST")
}

// inShownZone gives a time that was typed without a zone the one in which moment prints times.
func inShownZone(typed string) string {
	if t, err := text.ParseTime(typed, time.Local); err == nil {
		return t.Format(time.RFC3339Nano)
	}
	return typed
}

func optionalMoment(t *time.Time) string {
	if t == nil {
		return ""
	}
	return moment(*t)
}

// age writes how long ago something happened, for a narrow column.
func age(t time.Time) string { return text.Age(time.Since(t)) }

func commas(words []string) string { return strings.Join(words, ", ") }

func numbers(list []int) string {
	words := make([]string, len(list))
	for i, n := range list {
		words[i] = strconv.Itoa(n)
	}
	return commas(words)
}

// phrase joins the parts that are not empty.
func phrase(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// labelled puts a label before a value, unless the value is empty.
func labelled(label, value string) string { return when(value != "", label+value) }

// when returns words if the condition holds, or else "".
func when(condition bool, words string) string {
	if condition {
		return words
	}
	return ""
}
