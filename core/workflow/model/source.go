package model

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/text"
)

// MaxSourceBytes is the size of the largest model.
const MaxSourceBytes = 1 << 20

// An escaped backslash matches too, so that it is not taken for the start of an escape.
var surrogatePair = regexp.MustCompile(`\\\\|\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w`)

// readSource returns the one YAML document in source, or nil after reporting why there is none.
// What is a noun for the file's content, and needs names the keys that it cannot do without.
func readSource(source []byte, what, needs string, r *report) *node {
	written, ok := decodeSource(source, r)
	if !ok {
		return nil
	}
	var root *node
	decoder := yaml.NewDecoder(strings.NewReader(written))
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			if root == nil {
				r.fail(1, "a "+what+" needs at least "+needs, "the file is empty")
			}
			return root
		case err != nil:
			reportSyntax(err, strings.Split(written, "\n"), r)
			return nil
		case len(document.Content) == 0 || document.Content[0].ShortTag() == "!!null":
		case root != nil:
			r.fail(document.Content[0].Line, "put each "+what+" in a file of its own", "a second YAML document starts here")
			return root
		default:
			root = buildTree(document.Content[0], r)
			if root == nil {
				return nil
			}
		}
	}
}

func decodeSource(source []byte, r *report) (written string, ok bool) {
	if len(source) > MaxSourceBytes {
		r.fail(1, "move some steps to a model of their own and call it with `container`", "the model is larger than 1 MiB")
		return "", false
	}
	decoded, err := io.ReadAll(text.Decode(bytes.NewReader(source)))
	if err != nil {
		r.fail(1, "save the file as UTF-8", "the file cannot be read as text: %v", err)
		return "", false
	}
	written = text.UnixLines(string(decoded))
	for i, line := range strings.Split(written, "\n") {
		switch {
		case !utf8.ValidString(line) || strings.ContainsFunc(line, func(c rune) bool { return c < ' ' && c != '\t' }):
			r.fail(i+1, "save the file as UTF-8", "this line is not plain UTF-8 text")
			return "", false
		case strings.HasPrefix(indentOf(line), "\u00a0"): // as pasted from a web page
			r.fail(i+1, "indent with ordinary spaces", "this line is indented with no-break spaces")
			return "", false
		case strings.HasPrefix(line, "```"):
			r.fail(i+1, "keep only the lines between the fences", "this line is a Markdown code fence")
			return "", false
		case strings.HasPrefix(line, "//"):
			r.fail(i+1, "start it with # instead", "a comment cannot start with //")
			return "", false
		}
	}
	if json.Valid(decoded) {
		written = jsonAsYAML(written)
	}
	return written, true
}

// jsonAsYAML rewrites the two things that JSON allows and YAML does not: a tab outside all
// brackets, and a character that is escaped as a surrogate pair.
func jsonAsYAML(written string) string {
	return surrogatePair.ReplaceAllStringFunc(strings.ReplaceAll(written, "\t", " "), func(escape string) string {
		if escape == `\\` {
			return escape
		}
		return data.Value(`"` + escape + `"`).String()
	})
}

func reportSyntax(err error, lines []string, r *report) {
	line, message := 1, err.Error()
	if syntax, ok := errors.AsType[*yaml.LoadError](err); ok {
		line, message = min(max(syntax.Mark.Line, 1), len(lines)), syntax.Message
		if start := syntax.ContextMark.Line; start > 0 && start < line && syntax.ContextMsg != "" {
			message += fmt.Sprintf(" %s from line %d", syntax.ContextMsg, start)
		}
	}
	switch written := lines[line-1]; {
	case strings.Contains(indentOf(written), "\t"):
		r.fail(line, "indent with spaces", "YAML does not allow a tab as indentation")
	case strings.Contains(lines[max(line-2, 0)]+written, ":\u00a0"):
		r.fail(line, "type an ordinary space", "a no-break space follows a key on this line or the one before")
	default:
		r.fail(line, "check the indentation, and put quotes around text that holds any of : # { } [ ] or starts with ! & * @ or a quote",
			"this is not valid YAML: %s", message)
	}
}

func indentOf(line string) string {
	return strings.TrimSuffix(line, strings.TrimLeftFunc(line, unicode.IsSpace))
}
