package inbox

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/text"
)

// ByAge is the default order: oldest first.
const ByAge = "age"

const (
	byPriority = "priority"
	byDue      = "due"
)

var (
	// priorities puts the usual words for a priority in order of urgency.
	priorities = []string{"blocker", "critical", "urgent", "highest", "high", "medium", "normal", "", "low", "lowest"}
	ageGroups  = []string{"over a month", "over a week", "over a day", "today"}
	dueGroups  = []string{"overdue", "within a day", "later"}
	ageLimits  = []time.Duration{30 * text.Day, 7 * text.Day, text.Day}
)

// value returns what a task has under a key.
func (s *scan) value(r *row, key string) string {
	switch key {
	case "":
		return ""
	case ByAge:
		age, group := s.Now.Sub(time.UnixMilli(r.Since)), 0
		for group < len(ageLimits) && age < ageLimits[group] {
			group++
		}
		return ageGroups[group]
	case byDue:
		return s.dueGroup(r)
	case "model":
		return r.get(modelTitleField)
	case "step":
		return r.get(stepTitleField)
	case "payload":
		return s.payloadOf(r)
	case "assignee":
		return r.get(assigneeField)
	case "initiator":
		return r.get(initiatorField)
	case byPriority:
		if own := r.get(priorityField); own != "" || r.PagePriority == "" || !s.seesPage(r) {
			return own
		}
		return r.PagePriority
	default:
		return s.variableOrProperty(r, key)
	}
}

func (s *scan) isOverdue(r *row) bool { return r.HasDueTime && r.Due < s.Now.UnixMilli() }

// dueGroup is "" for a task that is never due.
func (s *scan) dueGroup(r *row) string {
	switch left := time.UnixMilli(r.Due).Sub(s.Now); {
	case r.Due == 0:
		return ""
	case s.isOverdue(r):
		return dueGroups[0]
	case left <= text.Day:
		return dueGroups[1]
	default:
		return dueGroups[2]
	}
}

// orderKey is sortKey within a group, where due times count exactly.
func (s *scan) orderKey(r *row, key string) sortKey {
	if key == byDue && r.Due != 0 {
		return sortKey{Kind: numberKind, Number: float64(r.Due)}
	}
	return s.sortKey(r, key)
}

func (s *scan) variableOrProperty(r *row, name string) string {
	if value, set := s.variablesOf(r)[name]; set {
		return value.String()
	}
	task, open := s.taskOf(r)
	if !open || !task.Instance.HasContent() || !s.seesPage(r) {
		return ""
	}
	if node := repository.Node(s.Reader, task.Instance.Payload); node != nil {
		return strings.Join(node.Body().Props[name].Items, ", ")
	}
	return ""
}

// valueKind orders the kinds of value.
type valueKind int

const (
	numberKind valueKind = iota
	rankedKind           // a word with a known place, such as "urgent"
	textKind
	emptyKind
)

// sortKey is a value as it is compared.
type sortKey struct {
	Kind   valueKind
	Number float64
	Text   string
}

func (s *scan) sortKey(r *row, key string) sortKey {
	value, rank := strings.ToLower(s.value(r, key)), -1
	switch key {
	case ByAge:
		rank = slices.Index(ageGroups, value)
	case byDue:
		rank = slices.Index(dueGroups, value)
	case byPriority:
		rank = slices.Index(priorities, value)
	}
	if rank >= 0 {
		return sortKey{Kind: rankedKind, Number: float64(rank)}
	}
	if value == "" {
		return sortKey{Kind: emptyKind}
	}
	if strings.IndexByte("0123456789+-.", value[0]) >= 0 { // a failed parse is costly
		if number, err := strconv.ParseFloat(value, 64); err == nil && !math.IsInf(number, 0) {
			return sortKey{Kind: numberKind, Number: number}
		}
	}
	return sortKey{Kind: textKind, Text: value}
}

func (k *sortKey) compare(other *sortKey) int {
	switch {
	case k.Kind != other.Kind:
		return cmp.Compare(k.Kind, other.Kind)
	case k.Kind == textKind:
		return strings.Compare(k.Text, other.Text)
	default:
		return cmp.Compare(k.Number, other.Number)
	}
}
