package inbox

import (
	"context"
	"strings"
	"time"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/storage"
)

// Query says which tasks are wanted, and in which order.
type Query struct {
	Search  string // words, each of which must be part of some text of the task
	Model   string // an id
	Step    string // an id or a title
	Overdue bool   // only tasks past their due time
	// Sort and GroupBy name a built-in key, a variable or a property of the payload.
	Sort, GroupBy string
	Reverse       bool   // within each group
	After         string // the Next of the page before
	Limit         int    // at least 1
}

// Viewer is what the asker may see. Nothing else has a say in what is found, or in the order.
type Viewer struct {
	Assignees []string // whose tasks are listed
	// Adopts picks further tasks from those that flow.Task calls Strict. It may be nil.
	Adopts func(engine.Task) bool
	// Oversees picks further tasks by where their work lies. It may be nil.
	Oversees func(flow.Location) bool
	SeesAll  bool // if so, the rest is not asked
	// Variables returns those of an instance that the asker may see.
	Variables func(*flow.Instance) data.Map
	// SeesPage is asked about a task that came through a grant. Any other shows its page.
	SeesPage func(engine.Task) bool
	// Payload returns the path that the asker knows a moved payload by.
	Payload func(*flow.Instance) string
}

// Found is one task of a result.
type Found struct {
	engine.Task
	Group string // its value for Query.GroupBy
}

// Result is one page.
type Result struct {
	Tasks []Found
	Next  string // where the next page begins, also after tasks have come and gone; "" on the last
	Total int    // on all pages
}

// Finder answers queries from the store at one moment.
type Finder struct {
	Reader storage.Reader
	Models *catalog.Catalog
	Texts  *TextCache
	Now    time.Time
	Viewer
}

// scan is one query under way.
type scan struct {
	Finder
	query     Query
	assignees map[string]bool
	search    search
	best      ranking
	total     int
}

// Find returns a page of tasks. Only a key that is not built in makes it read every task's instance and page.
func (f Finder) Find(ctx context.Context, query Query) (Result, error) {
	s := &scan{Finder: f, query: query, assignees: map[string]bool{}, search: newSearch(query.Search), best: newRanking(query)}
	for _, assignee := range f.Assignees {
		s.assignees[assignee] = true
	}
	searches := len(s.search.words) > 0
	if searches {
		s.search.reader = newTextReader(f.Reader, f.Texts)
		defer func() { s.search.reader.stop() }()
	}
	for _, block := range rowBlocks.Scan(f.Reader, storage.Range{}) {
		if err := ctx.Err(); err != nil {
			return Result{}, err
		}
		if searches {
			s.search.reader.advance(block)
			s.search.texts = nil
		}
		s.considerAll(block.Rows)
	}
	if searches {
		f.Texts.replace(s.search.reader.kept)
	}
	return s.result(), f.Reader.Err()
}

func (s *scan) considerAll(rows []row) {
	for i := range rows {
		if r := &rows[i]; r.HasMore {
			s.considerAll(s.expand(r))
		} else {
			s.consider(r)
		}
	}
}

// expand returns the rows that one stands for.
func (s *scan) expand(summary *row) []row {
	instance := engine.Get(s.Reader, summary.Instance)
	if instance == nil {
		return nil
	}
	version, _ := s.Models.Version(s.Reader, instance.Model, instance.Version)
	rows := rowsOf(instance, version)
	for i := range rows {
		rows[i].PagePriority = summary.PagePriority
	}
	return rows
}

func (s *scan) consider(r *row) {
	assigned := s.assignees[r.get(assigneeField)] || s.Oversees != nil && s.Oversees(s.locationOf(r))
	if !assigned && (s.Adopts == nil || !r.Strict) || !s.passesFilters(r) || !s.matches(r) {
		return
	}
	if !assigned {
		if task, open := s.taskOf(r); !open || !s.Adopts(task) {
			return
		}
	}
	s.total++
	s.best.offer(r, place{Group: s.sortKey(r, s.query.GroupBy), Key: s.orderKey(r, s.query.Sort), Since: r.Since, Instance: r.Instance, Token: r.Token})
}

// locationOf reads the instance only for a release.
func (s *scan) locationOf(r *row) flow.Location {
	payload := r.get(payloadField)
	if model.ReleaseOf(payload) != "" {
		if instance := engine.Get(s.Reader, r.Instance); instance != nil {
			return instance.Location()
		}
	}
	return flow.Location{Payload: payload}
}

func (s *scan) passesFilters(r *row) bool {
	id, step := s.query.Model, s.query.Step
	return (!s.query.Overdue || s.isOverdue(r)) && (id == "" || r.get(modelField) == id) &&
		(step == "" || r.get(stepField) == step || strings.EqualFold(r.get(stepTitleField), step))
}

func (s *scan) taskOf(r *row) (task engine.Task, open bool) {
	task.Instance = engine.Get(s.Reader, r.Instance)
	if task.Instance != nil {
		task.Token = task.Instance.Token(r.Token)
	}
	return task, task.Token != nil && task.Task != nil
}

func (s *scan) seesPage(r *row) bool {
	if s.SeesAll || !r.ThroughGrant {
		return true
	}
	task, open := s.taskOf(r)
	return open && s.SeesPage(task)
}

func (s *scan) payloadOf(r *row) string {
	if s.SeesAll || !r.Moved {
		return r.get(payloadField)
	}
	if instance := engine.Get(s.Reader, r.Instance); instance != nil {
		return s.Payload(instance)
	}
	return ""
}

func (s *scan) variablesOf(r *row) data.Map {
	switch instance := engine.Get(s.Reader, r.Instance); {
	case instance == nil:
		return nil
	case s.SeesAll:
		return instance.Variables
	default:
		return s.Variables(instance)
	}
}

func (s *scan) result() Result {
	best, more := s.best.page()
	result := Result{Total: s.total}
	if more {
		result.Next = best[len(best)-1].cursor()
	}
	for _, ranked := range best {
		if task, open := s.taskOf(&ranked.row); open {
			result.Tasks = append(result.Tasks, Found{Task: task, Group: s.value(&ranked.row, s.query.GroupBy)})
		}
	}
	return result
}
