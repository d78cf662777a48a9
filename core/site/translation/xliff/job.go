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

func (j Job) memory(b bodies) memory {
	m := memory{byPlace: map[string]pair{}, bySource: map[string]pair{}}
	sources := map[string]string{}
	for _, u := range unitsOf(j.Earlier) {
		sources[u.id] = u.value()
	}
	present := slices.DeleteFunc(unitsOf(j.Present), unit.isBlock)
	for i, u := range b.present.blocks {
		if origin := b.ofPresent[i]; origin != none {
			u.id = b.earlier.blocks[origin].id // a block's id is its number, which shifts when editors add or remove one
			present = append(present, u)
		}
	}
	for _, u := range present {
		p := pair{sources[u.id], u}
		m.byPlace[u.id] = p
		if _, seen := m.bySource[p.source]; !seen && p.source != "" {
			m.bySource[p.source] = p
		}
	}
	return m
}

// units returns the texts to translate. A block that the copy's editors have removed is none, until the original changes it.
func (j Job) units(b bodies) []unit {
	units := slices.DeleteFunc(unitsOf(j.Source), unit.isBlock)
	for i, u := range b.source.blocks {
		if !b.removed[i] {
			units = append(units, u)
		}
	}
	return units
}

// of returns the translation of a text that has not changed.
func (m memory) of(u unit) (target unit, known bool) {
	if p, found := m.byPlace[u.id]; found && p.source == u.value() {
		return p.target, true
	}
	p, found := m.bySource[u.value()]
	return p.target, found && p.target.syntax == u.syntax
}
