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

// LoadTemplates reads the files named KIND.PART in a folder, which need not exist.
func LoadTemplates(folder string) (Templates, error) {
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	templates := Templates{}
	for _, entry := range entries {
		name, path := strings.ToLower(entry.Name()), filepath.Join(folder, entry.Name())
		stem, extension, _ := strings.Cut(name, ".")
		kind, part := Kind(stem), Part(extension)
		if stem == "" || !slices.Contains([]Part{Subject, Text, HTML}, part) {
			continue // such as an editor's backup
		}
		if !slices.Contains([]Kind{Reminder, Task, Ended, Notice}, kind) {
			return nil, fault.Invalid.New("%s: no email has this name; use %s, %s, %s or %s", path, Reminder, Task, Ended, Notice)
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
