// Package content defines the content tree: ordered nodes with typed properties, and edits to them.
// It does no I/O; package repository stores the tree.
package content

import (
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/wftui/wftui/core/fault"
)

// Limits on the shape of the tree.
const (
	MaxNameBytes = 200
	MaxPathBytes = 2048
	MaxDepth     = 128
)

// CheckName refuses what cannot name a node or a property.
func CheckName(name string) error {
	switch {
	case name == "" || name == "." || name == "..":
		return fault.Invalid.New("%q cannot be used as a name", name)
	case len(name) > MaxNameBytes:
		return fault.Invalid.New("the name %.40q… is longer than %d bytes", name, MaxNameBytes)
	case !isPrintableASCII(name) && (!utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl)):
		return fault.Invalid.New("the name %q holds a control character or is not UTF-8", name)
	case strings.Contains(name, "/"):
		return fault.Invalid.New("the name %q holds a slash", name)
	}
	return nil
}

func isPrintableASCII(s string) bool {
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' {
			return false
		}
	}
	return true
}

// CleanPath checks an absolute path and drops its trailing slash.
func CleanPath(p string) (string, error) {
	switch {
	case p == "/":
		return p, nil
	case !strings.HasPrefix(p, "/"):
		return "", fault.Invalid.New("the path %q does not start with a slash", p)
	case len(p) > MaxPathBytes || strings.Count(p, "/") > MaxDepth:
		return "", fault.Invalid.New("the path %.40q… is longer than %d bytes or deeper than %d levels", p, MaxPathBytes, MaxDepth)
	}
	p = strings.TrimSuffix(p, "/")
	for name := range strings.SplitSeq(p[1:], "/") {
		if err := CheckName(name); err != nil {
			return "", fault.Invalid.New("bad path %q: %v", p, err)
		}
	}
	return p, nil
}

// Join appends a name or a relative path to a clean path.
func Join(parent, relative string) string {
	if relative == "" {
		return parent
	}
	return Below(parent) + relative
}

// Parent returns the path above p; the root is its own parent.
func Parent(p string) string { return p[:max(1, strings.LastIndexByte(p, '/'))] }

// Name returns the last name of p.
func Name(p string) string { return path.Base(p) }

// Below returns the prefix that all descendants of p share.
func Below(p string) string { return p + BelowSuffix(p) }

// BelowSuffix is what Below adds to a path.
func BelowSuffix(p string) string {
	if p == "/" {
		return ""
	}
	return "/"
}

// Within reports whether p is root or one of its descendants.
func Within(p, root string) bool {
	rest, ok := strings.CutPrefix(p, root)
	return ok && (rest == "" || rest[0] == '/' || root == "/")
}

// Split separates p into its document and the relative path inside that. A document is a node
// together with everything under its jcr:content child, so a page or an asset is stored, read and
// published in one piece. Every other child is a document of its own.
func Split(p string) (document, inner string) {
	const segment = "/" + ContentName
	i := strings.Index(p, segment+"/")
	if i < 0 {
		if !strings.HasSuffix(p, segment) {
			return p, ""
		}
		i = len(p) - len(segment)
	}
	return p[:max(1, i)], p[i+1:]
}

// FoldName is the same for names that the file systems of macOS and Windows take for one.
func FoldName(name string) string { return strings.ToLower(norm.NFC.String(name)) }
