package interchange

import (
	"fmt"
	"iter"
	"net/url"
	"regexp"
	"strings"
	"unicode/utf16"

	"github.com/wftui/wftui/core/site/content"
)

// prefixed matches a name whose namespace prefix is plain enough for file names and for XML.
var prefixed = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9]*):(.+)$`)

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
	if parts := prefixed.FindStringSubmatch(name); parts != nil {
		name = "_" + parts[1] + "_" + parts[2]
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
	if prefix := namespacePrefix(name); prefix != "" {
		escaped.WriteString(prefix + ":")
		name = name[len(prefix)+1:]
	}
	for i, r := range name {
		starts := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || r == '_' && !strings.HasPrefix(name[i:], "_x")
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
	parts := prefixed.FindStringSubmatch(name)
	if parts == nil || parts[1] == "xml" || parts[1] == "xmlns" {
		return ""
	}
	return parts[1]
}
