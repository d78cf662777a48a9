package inbox

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple rowBlock row
//msgp:ignore field

const (
	// blockSize is the number of instances in a block: one for each bit of a slots.
	blockSize = 64
	// maxRowsPerInstance bounds a block. An instance with more open tasks is read whenever it is listed.
	maxRowsPerInstance = 16
	maxPriorityBytes   = 256
)

// rowBlock has the open tasks of the instances whose ids, divided by blockSize, give its number.
type rowBlock struct {
	Number  uint64
	Rows    []row  // in order of instance
	TextSum uint64 // of the block's textBlock, by which a TextCache knows that
}

// row is one open task.
type row struct {
	Instance uint64
	Token    int
	Since    int64 // in Unix milliseconds
	// Fields has every field, each ended by a zero byte. One string decodes much faster than nine.
	Fields       string
	Document     uint64 // the number of the payload's document; 0 without one
	PagePriority string // counts where the instance has none of its own
	Strict       bool   // see flow.Task
	ThroughGrant bool   // the task may outlast its assignee's right to see the page
	HasMore      bool   // the row stands for all of the instance's tasks, which are too many
	Due          int64  // its due time or else its next timeout, in Unix milliseconds; 0 without either
	HasDueTime   bool
	Moved        bool // its payload has been, and the new path may be a secret
}

// field is a position in row.Fields, and so part of the stored format.
type field int

const (
	assigneeField field = iota
	claimantField
	stepTitleField
	stepField
	modelField
	modelTitleField
	initiatorField
	priorityField
	payloadField
)

var rowBlocks = storage.NewTable("inbox rows", func(b *rowBlock) string { return storage.Ascending(b.Number) })

// upTo returns the fields up to and including one, each with its end.
func (r *row) upTo(last field) string {
	length := 0
	for range last + 1 {
		length += strings.IndexByte(r.Fields[length:], 0) + 1
	}
	return r.Fields[:length]
}

func (r *row) get(f field) string {
	rest := r.Fields[len(r.upTo(f-1)):]
	return rest[:strings.IndexByte(rest, 0)]
}

// rowsOf returns a row for each open task of an instance, without what comes from its page.
// Version is nil if the model cannot be read.
func rowsOf(instance *flow.Instance, version *catalog.Version) (rows []row) {
	for token := range engine.OpenTasks(instance) {
		var modelTitle, stepTitle string
		if version != nil {
			modelTitle, stepTitle = version.Title, version.Step(token.Step).Title
		}
		fields := []string{
			assigneeField: token.Task.Assignee, claimantField: token.Task.ClaimedBy, stepTitleField: stepTitle, stepField: token.Step,
			modelField: instance.Model, modelTitleField: modelTitle, initiatorField: instance.Initiator.User,
			priorityField: shortPriority(instance.Priority()), payloadField: instance.Payload,
		}
		for i, text := range fields {
			fields[i] = strings.ReplaceAll(text, "\x00", " ")
		}
		var due int64
		if at := token.DueOrDeadline(); !at.IsZero() {
			due = at.UnixMilli()
		}
		rows = append(rows, row{
			Due: due, HasDueTime: !token.Task.Due.IsZero(), Moved: instance.Displaced,
			Instance: instance.ID, Token: token.ID, Since: token.Since.UnixMilli(), Fields: storage.Fields(fields...),
			Strict: token.Task.Strict, ThroughGrant: engine.Task{Instance: instance, Token: token}.CameThroughGrant(),
		})
	}
	return rows
}

// storedRowsOf is rowsOf within the bound on a block.
func storedRowsOf(instance *flow.Instance, version *catalog.Version) []row {
	rows := rowsOf(instance, version)
	if len(rows) > maxRowsPerInstance {
		return []row{{Instance: instance.ID, HasMore: true}}
	}
	return rows
}

// shortPriority returns a copy, since a part of a page's text would keep all of the page in memory.
func shortPriority(priority string) string {
	return strings.Clone(strings.ToValidUTF8(priority[:min(len(priority), maxPriorityBytes)], ""))
}

// span returns where an instance's rows begin and end, or where they would go.
func span(rows []row, instance uint64) (from, to int) {
	from, _ = slices.BinarySearchFunc(rows, instance, func(r row, id uint64) int { return cmp.Compare(r.Instance, id) })
	to = from
	for to < len(rows) && rows[to].Instance == instance {
		to++
	}
	return from, to
}
