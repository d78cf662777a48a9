package interchange

import (
	"fmt"
	"iter"
	"net/url"
	"strings"
	"unicode/utf16"

	"github.com/wftui/wftui/core/site/content"
)

// cutPrefix splits a name whose namespace prefix is plain enough for file names and for XML.
func cutPrefix(name string) (prefix, local string, found bool) {
	prefix, local, _ = strings.Cut(name, ":")
	for i, r := range prefix {
		if !isLetter(r) && (i == 0 || r < '0' || r > '9') {
			return "", name, false
		}
	}
	return prefix, local, prefix != "" && local != ""
}

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

// depthOf returns the number of names in a path.
func depthOf(path string) int { return strings.Count(strings.TrimSuffix(path, "/"), "/") }

// rootName returns the name of the node at path. The top of the tree has none.
func rootName(path string) string { return strings.TrimPrefix(content.Name(path), "/") }

func namesIn(path string) iter.Seq[string] {
	return strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' })
}

// nodeNameOfFile undoes FileVault's escaping of file names: _cq_tags is cq:tags, __a_b is _a_b, and %3f is ?.
func nodeNameOfFile(name string) string {
	if rest, ok := strings.CutPrefix(name, "_"); ok {
		if prefix, local, ok := strings.Cut(rest, "_"); ok && prefix == "" {
			name = rest
		} else if ok {
			name = prefix + ":" + local
		}
	}
	if unescaped, err := url.PathUnescape(name); err == nil {
		return unescaped
	}
	return name
}

var percentEscapes = strings.NewReplacer(
	`%`, "%25", `\`, "%5c", `<`, "%3c", `>`, "%3e", `|`, "%7c", `"`, "%22", `?`, "%3f", `*`, "%2a", `:`, "%3a",
)

// fileNameOfNode is the inverse of nodeNameOfFile. It never returns a name with a meaning of its own.
func fileNameOfNode(name string) string {
	if prefix, local, found := cutPrefix(name); found {
		name = "_" + prefix + "_" + local
	} else if name[0] == '_' && strings.Contains(name[1:], "_") {
		name = "_" + name
	}
	name = percentEscapes.Replace(name)
	for _, suffix := range []string{sidecarSuffix, binarySuffix} {
		if base, ok := strings.CutSuffix(name, suffix); ok {
			name = base + "%2e" + suffix[1:]
		}
	}
	if name == nodeFile || isLitter(name) {
		name = fmt.Sprintf("%%%02x%s", name[0], name[1:])
	}
	return name
}

// xmlNameOfNode is the inverse of content.UnescapeName.
func xmlNameOfNode(name string) string {
	var escaped strings.Builder
	escaped.Grow(len(name))
	if prefix := namespacePrefix(name); prefix != "" {
		escaped.WriteString(name[:len(prefix)+1])
		name = name[len(prefix)+1:]
	}
	for i, r := range name {
		starts := isLetter(r) || r == '_' && !strings.HasPrefix(name[i:], "_x")
		continues := '0' <= r && r <= '9' || r == '-' || r == '.'
		if (starts || continues && i > 0) && (i > 0 || name != "xmlns") {
			escaped.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&escaped, "_x%04x_", unit)
		}
	}
	return escaped.String()
}

// namespacePrefix returns the prefix that XML must declare for a name, or "".
func namespacePrefix(name string) string {
	prefix, _, found := cutPrefix(name)
	if !found || prefix == "xml" || prefix == "xmlns" {
		return ""
	}
	return prefix
}
