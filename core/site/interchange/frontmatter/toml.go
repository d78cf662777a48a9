package frontmatter

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/wftui/wftui/core/text"
)

type tomlLanguage struct{}

func (tomlLanguage) decode(inner string) (fields, error) {
	decoded := fields{}
	err := toml.Unmarshal([]byte(inner), &decoded)
	if err == nil {
		return decoded, nil
	}
	mistake := &Mistake{what: "is not valid TOML: " + strings.TrimPrefix(err.Error(), "toml: ")}
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		mistake.Line, _ = located.Position()
	}
	return nil, mistake
}

func (l tomlLanguage) edit(inner string, was, now fields, lineEnd string) (string, error) {
	statements, err := tomlStatements(inner)
	if err != nil {
		return "", err
	}
	editor := tomlEditor{statements: statements, lineEnd: lineEnd}
	if err := editor.table(nil, was, now); err != nil {
		return "", err
	}
	slices.SortStableFunc(editor.splices, func(a, b splice) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	var edited strings.Builder
	at := 0
	for _, s := range editor.splices {
		edited.WriteString(inner[at:s.start] + s.text)
		at = s.end
	}
	edited.WriteString(inner[at:])
	if _, err := l.decode(text.UnixLines(edited.String())); err != nil {
		return "", fmt.Errorf("with these edits %w; edit the file", err)
	}
	return edited.String(), nil
}

// splice replaces a range of bytes.
type splice struct {
	start, end int
	text       string
}

// tomlEditor collects splices that do not overlap.
type tomlEditor struct {
	statements []tomlStatement
	lineEnd    string
	splices    []splice
}

// table edits the table at a path of keys and positions.
func (e *tomlEditor) table(path []string, was, now fields) error {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(now))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		if isSame(was[key], now[key]) {
			continue
		}
		if err := e.value(append(slices.Clone(path), key), was[key], now[key]); err != nil {
			return err
		}
	}
	return nil
}

// value takes nil for a value that is absent, since TOML has no null.
func (e *tomlEditor) value(path []string, was, now any) error {
	assigned := slices.IndexFunc(e.statements, func(s tomlStatement) bool { return !s.isHeader && slices.Equal(s.path, path) })
	if assigned >= 0 && now != nil {
		written, err := inlineTOML(now)
		e.splices = append(e.splices, splice{e.statements[assigned].valueStart, e.statements[assigned].valueEnd, written})
		return err
	}
	wasTable, wasNested := nestedFields(was)
	nowTable, isNested := nestedFields(now)
	_, wasArray := was.([]any)
	_, isArray := now.([]any)
	if wasNested && isNested && wasArray == isArray && (!isArray || len(nowTable) <= len(wasTable)) {
		return e.table(path, wasTable, nowTable)
	}
	for _, s := range e.statements {
		if hasPrefix(s.path, path) {
			e.splices = append(e.splices, splice{start: s.start, end: s.end})
		}
	}
	if now == nil {
		return nil
	}
	return e.add(path, now)
}

// add assigns a value at the end of the nearest table that has a header, with a dotted key from there.
func (e *tomlEditor) add(path []string, value any) error {
	var section []string
	at, inSection := 0, true
	for _, s := range e.statements {
		if s.isHeader {
			inSection = len(s.path) < len(path) && len(s.path) > len(section) && hasPrefix(path, s.path)
			if inSection {
				section = s.path
			}
		}
		if inSection {
			at = s.end
		}
	}
	var keys []string
	for _, key := range path[len(section):] {
		keys = append(keys, tomlKey(key))
	}
	written, err := inlineTOML(value)
	e.splices = append(e.splices, splice{at, at, strings.Join(keys, ".") + " = " + written + e.lineEnd})
	return err
}

func hasPrefix(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}

func inlineTOML(value any) (string, error) {
	var assignment strings.Builder
	err := toml.NewEncoder(&assignment).SetTablesInline(true).Encode(fields{"v": value})
	return strings.TrimSpace(strings.TrimPrefix(assignment.String(), "v = ")), err
}

func tomlKey(key string) string {
	assignment, _ := toml.Marshal(fields{key: 0}) // any key encodes
	return strings.TrimSuffix(string(assignment), " = 0\n")
}
