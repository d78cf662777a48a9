package translation

import (
	"fmt"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/site/translation/xliff"
	"github.com/wftui/wftui/storage"
)

// The mark is content, so that restoring an older state of the copy also restores what that translates.
const markFormat = "%d.%d"

// marked returns the original as the copy is to be, apart from its words.
func (s *source) marked(original *content.Node) *content.Node {
	copied := *original
	body := xliff.CopyBody(original, s.SourceLanguage, s.Language)
	body.Props[content.TranslatedProp] = content.String(fmt.Sprintf(markFormat, s.Revision.Document, s.Revision.Number))
	copied.Children = []*content.Node{body}
	return &copied
}

// addressed returns an earlier state of the original with the copy's address, or nil for nil.
func (s *source) addressed(original *content.Node) *content.Node {
	if original == nil {
		return nil
	}
	copied := *original
	copied.Children = []*content.Node{xliff.WithOwnAddress(original, s.SourceLanguage, s.Language)}
	return &copied
}

// acceptedIn returns the revision whose translation the copy holds, or none. Anybody who may edit the
// copy can write the mark, so it counts only if it names the text that this copy translates.
func (s *source) acceptedIn(present *content.Node) (revision history.Ref) {
	_, err := fmt.Sscanf(present.Body().Props[content.TranslatedProp].Text(), markFormat, &revision.Document, &revision.Number)
	if err != nil || revision.Document != s.Revision.Document && revision.Document != s.Copy {
		return history.Ref{}
	}
	return revision
}

// maxEditsSinceAccepted bounds the search through a copy's history.
const maxEditsSinceAccepted = 200

// asAccepted returns the oldest state of a copy that has its present mark.
func asAccepted(r storage.Reader, path string, present *content.Node) *content.Node {
	oldest, mark := present, present.Body().Props[content.TranslatedProp]
	revision := repository.Stat(r, path).Revision
	for steps := 0; revision.Number > 1 && steps < maxEditsSinceAccepted; steps++ {
		revision.Number--
		state := history.Read(r, revision)
		if state == nil { // it has been thinned out
			continue
		}
		if !state.Body().Props[content.TranslatedProp].Equal(mark) {
			break
		}
		oldest = state
	}
	return oldest
}
