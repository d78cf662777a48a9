package mail

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
)

// Templates holds the kinds of email whose built-in template was overridden.
type Templates map[Kind]Template

// What can have a template.
var (
	Kinds = [...]Kind{Reminder, Task, Ended, Notice}
	Parts = [...]Part{Subject, Text, HTML}
)

// TemplateName returns the name of a template's file.
func TemplateName(kind Kind, part Part) string { return string(kind) + "." + string(part) }

// ParseTemplateName reads a file's name. The part is "" if the file is no template, such as an editor's backup.
func ParseTemplateName(name string) (Kind, Part, error) {
	stem, extension, _ := strings.Cut(strings.ToLower(name), ".")
	kind, part := Kind(stem), Part(extension)
	if stem == "" || !slices.Contains(Parts[:], part) {
		return "", "", nil
	}
	if !slices.Contains(Kinds[:], kind) {
		return "", "", fault.Invalid.New("no email has this name; use %s, %s, %s or %s", Reminder, Task, Ended, Notice)
	}
	return kind, part, nil
}

// LoadTemplates reads the files named KIND.PART in a folder, which need not exist.
func LoadTemplates(folder string) (Templates, error) {
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	templates := Templates{}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		kind, part, err := ParseTemplateName(entry.Name())
		if err != nil {
			return nil, fault.Invalid.New("%s: %v", path, err)
		} else if part == "" {
			continue
		}
		source, err := readTemplate(path)
		if err == nil {
			templates[kind], err = templates[kind].With(part, source)
		}
		if err != nil {
			return nil, fault.Invalid.New("%s: %v", path, err)
		}
	}
	return templates, nil
}

func readTemplate(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	source, err := io.ReadAll(io.LimitReader(text.Decode(file), MaxTemplateBytes+1))
	return string(source), err
}
