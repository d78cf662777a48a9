package model

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/wftui/wftui/core/fault"
)

const (
	maxIDBytes   = 200
	maxSlugRunes = 40
)

var (
	aemPath = regexp.MustCompile(
		`^/(?:var|etc|(?:libs|apps|conf/.+?)/settings)/workflow/models/(.+?)(?:/jcr:content(?:/model)?)?/?$`)
	idPart  = regexp.MustCompile(`^[\pL\pM\pN_.-]+$`)
	notWord = regexp.MustCompile(`[^\pL\pM\pN_]+`)
)

// CanonicalID returns the id of a model that is named by its id or by one of its AEM paths.
func CanonicalID(name string) string {
	if !strings.HasPrefix(name, "/") {
		return name
	}
	if match := aemPath.FindStringSubmatch(name); match != nil {
		return match[1]
	}
	return name
}

const modelIDAdvice = "use up to 200 letters, digits, _ - and . with / between the parts, like dam/update_asset"

// CheckID says why a model cannot have an id.
func CheckID(id string) error {
	if !IsID(id) {
		return fault.Invalid.New("%.80q cannot be a model's id; %s", id, modelIDAdvice)
	}
	return nil
}

// IsID reports whether a model, or a launcher, may have this id.
func IsID(id string) bool {
	for part := range strings.SplitSeq(id, "/") {
		if !isStepID(part) {
			return false
		}
	}
	return len(id) <= maxIDBytes
}

func isStepID(id string) bool {
	return len(id) <= maxIDBytes && idPart.MatchString(id) && strings.Trim(id, ".") != ""
}

// readID gives s the id that is written for it, if any.
func (r *reader) readID(s *Step, e entry) {
	id := r.name(e)
	switch first := r.model.byID[id]; {
	case id == "":
	case first != nil:
		r.fail(e.line, "give each step an id of its own", "the step on line %d already has the id %q", first.Line, id)
	default:
		if !isStepID(id) {
			r.fail(e.line, "use up to 200 letters, digits, _ - and . like "+cmp.Or(Slug(id), "review"), "%q cannot be a step's id", id)
		}
		s.ID, r.model.byID[id] = id, s
	}
}

// generateIDs names the remaining steps, once all written ids are known.
func (r *reader) generateIDs() {
	m, uses := r.model, map[string]int{}
	for _, s := range m.all {
		if s.ID != "" {
			continue
		}
		base := cmp.Or(Slug(s.Title), Slug(s.Handler), Slug(s.Assignee), Slug(s.Child), string(s.Kind))
		s.ID, s.baseID = base, base
		for m.byID[s.ID] != nil {
			uses[base]++
			s.ID = base + "-" + strconv.Itoa(uses[base]+1)
		}
		m.byID[s.ID] = s
	}
}

// Slug makes an id of a title.
func Slug(s string) string {
	runes := []rune(strings.TrimLeft(notWord.ReplaceAllString(strings.ToLower(s), "-"), "-"))
	return strings.TrimRight(string(runes[:min(len(runes), maxSlugRunes)]), "-")
}
