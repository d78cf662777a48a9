// Package xliff hands the text of a language copy out as XLIFF 1.2, and reads its translation back.
// Markup travels as placeholders, and only the page's own comes back, so a translation can add none.
package xliff

import (
	"slices"

	"github.com/google/uuid"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
)

// The properties that mark a language copy.
const (
	LanguageProp       = "jcr:language"
	SourceLanguageProp = "cq:translationSourceLanguage"
)

// Job is one translation of a page or a content fragment.
type Job struct {
	Path    string        // of the copy
	Source  *content.Node // the text to translate, with the properties that mark a copy
	Present *content.Node // the copy as it is
	Earlier *content.Node // the text that Present translates; nil if that is not known
	// Settled says that Present is the accepted translation of an earlier text, so that what has not
	// changed since is not asked for again.
	Settled bool
	// Accepted is the copy as its last translation left it; nil if it has had none, or that is no longer known.
	Accepted *content.Node
}

// CopyBody returns an original's jcr:content as a language copy has it. Empty languages keep the original's.
func CopyBody(original *content.Node, sourceLanguage, language string) *content.Node {
	body := WithOwnAddress(original, sourceLanguage, language)
	delete(body.Props, content.UUIDProp)
	delete(body.Props, content.ImportedProp)
	if language != "" {
		body.Props[LanguageProp], body.Props[SourceLanguageProp] = content.String(language), content.String(sourceLanguage)
		body.Props[content.OriginalProp] = content.String(uuid.UUID(original.ID).String())
	}
	return body
}

// SameText reports whether two documents have the same texts in the same places.
func SameText(a, b *content.Node) bool {
	return slices.EqualFunc(unitsOf(a), unitsOf(b), func(x, y unit) bool { return x.id == y.id && x.value() == y.value() })
}

// NotACopy is the error for a payload that has nothing to translate.
func NotACopy(path string) error {
	return fault.Invalid.New("%s is not a language copy; start the model translation on its original", path)
}

// memory is what the copy has been translated to so far.
type memory struct {
	byPlace  map[string]pair // by the unit's id
	bySource map[string]pair // for a text that has moved
}

// pair is a unit of the earlier text, and the copy's in its place.
type pair struct {
	source string
	target unit
}

func (j Job) memory() memory {
	m := memory{byPlace: map[string]pair{}, bySource: map[string]pair{}}
	present, earlier := unitsOf(j.Present), unitsOf(j.Earlier)
	sources := map[string]string{}
	for _, u := range earlier {
		sources[u.id] = u.value()
	}
	for _, u := range j.numberedAs(earlier, present) {
		p := pair{sources[u.id], u}
		m.byPlace[u.id] = p
		if _, seen := m.bySource[p.source]; !seen && p.source != "" {
			m.bySource[p.source] = p
		}
	}
	return m
}

// numberedAs gives the copy's units the ids of the earlier text's. A Markdown body's blocks are known only by their
// numbers, which shift when editors add or remove one. Those that are still as they were accepted are found by their text.
func (j Job) numberedAs(earlier, present []unit) (numbered []unit) {
	if countBlocks(present) == countBlocks(earlier) {
		return present
	}
	remains := map[string]bool{}
	for _, u := range present {
		if u.isBlock() {
			remains[u.value()] = true
		} else {
			numbered = append(numbered, u)
		}
	}
	if accepted := unitsOf(j.Accepted); countBlocks(accepted) == countBlocks(earlier) {
		numbered = append(numbered, slices.DeleteFunc(accepted, func(u unit) bool { return !u.isBlock() || !remains[u.value()] })...)
	}
	return numbered
}

// units returns the texts to translate. A body that the copy's editors have reshaped stays theirs until the original's changes.
func (j Job) units() []unit {
	units := unitsOf(j.Source)
	if !j.isBodyAsTranslated() || countBlocks(unitsOf(j.Present)) == countBlocks(units) {
		return units
	}
	return slices.DeleteFunc(units, unit.isBlock)
}

// isBodyAsTranslated reports whether the original's Markdown body is the one that the copy's translates.
func (j Job) isBodyAsTranslated() bool {
	return j.Accepted != nil && j.Earlier != nil && j.Source.Body().Props[content.MarkdownProp].Equal(j.Earlier.Body().Props[content.MarkdownProp])
}

// of returns the translation of a text that has not changed.
func (m memory) of(u unit) (target unit, known bool) {
	if p, found := m.byPlace[u.id]; found && p.source == u.value() {
		return p.target, true
	}
	p, found := m.bySource[u.value()]
	return p.target, found && p.target.syntax == u.syntax
}
