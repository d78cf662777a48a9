// Package fulltext splits text into words, and parses and evaluates searches for them.
package fulltext

import (
	"iter"
	"strings"
	"unicode"

	"github.com/wftui/wftui/core/site/content"
)

// Words yields the runs of letters and digits in s, in lower case. Scripts that are written
// without spaces give one word for each character, so that a search in them is a phrase.
func Words(s string) iter.Seq[string] { return split(s, "") }

// split is Words, where the characters in extra count as letters.
func split(s, extra string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, alone := -1, false
		for i, r := range s {
			inWord := unicode.IsLetter(r) || unicode.IsDigit(r) || r > unicode.MaxLatin1 && unicode.IsMark(r) || strings.ContainsRune(extra, r)
			unspaced := r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
			if start >= 0 && (!inWord || unspaced || alone) {
				if !yield(strings.ToLower(s[start:i])) {
					return
				}
				start = -1
			}
			if inWord && start < 0 {
				start, alone = i, unspaced
			}
		}
		if start >= 0 {
			yield(strings.ToLower(s[start:]))
		}
	}
}

// IsText reports whether values of that type have words.
func IsText(t content.Type) bool {
	return t == content.TypeString || t == content.TypeName || t == content.TypePath || t == content.TypeURI
}

// IsTechnical reports whether a property is searched only when a query names it. These repeat
// on every page, where their words would fill the index and match everything.
func IsTechnical(property string) bool {
	switch property {
	case content.PrimaryTypeProp, content.UUIDProp, "jcr:mixinTypes", "jcr:createdBy",
		"sling:resourceType", "sling:resourceSuperType", "cq:template", "cq:lastReplicatedBy", "cq:lastReplicationAction":
		return true
	default:
		return content.IsStamp(property)
	}
}
