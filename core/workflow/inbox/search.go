package inbox

import (
	"slices"
	"strings"

	"github.com/wftui/wftui/core/workflow/engine"
)

// search is a query's words, and where the present block has them.
type search struct {
	words  []word
	reader *textReader
	texts  *textBlock // nil until the words have been looked for in them

	// Neighbouring rows mostly have the same assignee, claimant and step, which are then folded once.
	taskTexts, foldedTaskTexts string
}

type word struct {
	text                string
	couldBeID           bool
	open, secrets, page slots
}

func newSearch(words string) (s search) {
	for text := range strings.FieldsSeq(strings.ToLower(strings.ReplaceAll(words, "\x00", " "))) {
		s.words = append(s.words, word{text: text, couldBeID: strings.Trim(text, "0123456789.") == ""})
	}
	return s
}

// scanTexts waits for the first row that needs it, since a block may have none of the viewer's.
func (s *search) scanTexts() {
	s.texts = s.reader.get()
	for i := range s.words {
		w := &s.words[i]
		w.open, w.secrets, w.page = s.texts.Open.find(w.text), s.texts.Secrets.find(w.text), s.texts.Page.find(w.text)
	}
}

// matches reports whether each word is part of something that the viewer may see of a task.
func (s *scan) matches(r *row) bool {
	if s.search.texts == nil && len(s.search.words) > 0 {
		s.search.scanTexts()
	}
	for i := range s.search.words {
		w := &s.search.words[i]
		if w.open&slotOf(r.Instance) == 0 && !s.search.inTask(r, w) && !s.inMovedPath(r, w) && !s.inPage(r, w) && !s.inVariables(r, w) {
			return false
		}
	}
	return true
}

func (s *search) inTask(r *row, w *word) bool {
	if texts := r.upTo(stepTitleField); texts != s.taskTexts {
		s.taskTexts, s.foldedTaskTexts = texts, strings.ToLower(texts)
	}
	return strings.Contains(s.foldedTaskTexts, w.text) || w.couldBeID && strings.Contains(engine.VisitID(r.Instance, r.Token), w.text)
}

func (s *scan) inMovedPath(r *row, w *word) bool { return r.Moved && w.isIn(s.payloadOf(r)) }

func (s *scan) inPage(r *row, w *word) bool {
	switch slot := slotOf(r.Instance); {
	case w.page&slot != 0:
		return s.seesPage(r)
	case s.search.texts.Page.Incomplete&slot != 0:
		return s.seesPage(r) && slices.ContainsFunc(readPage(s.Reader, r.get(payloadField)).texts, w.isIn)
	default:
		return false
	}
}

// inVariables reads the instance only if the word is in what may be a secret, or a text was too long for the index.
func (s *scan) inVariables(r *row, w *word) bool {
	slot, texts := slotOf(r.Instance), s.search.texts
	if w.secrets&slot != 0 && s.SeesAll {
		return true
	}
	if (w.secrets|texts.Secrets.Incomplete|texts.Open.Incomplete)&slot == 0 {
		return false
	}
	for _, value := range s.variablesOf(r) {
		if w.isIn(value.String()) {
			return true
		}
	}
	return slices.ContainsFunc([]string{s.payloadOf(r), r.get(modelField), r.get(modelTitleField), r.get(initiatorField)}, w.isIn)
}

func (w *word) isIn(text string) bool { return strings.Contains(strings.ToLower(text), w.text) }
