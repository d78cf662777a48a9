// Package scaffold writes the folder of a new plugin, and keeps the SDK in it up to date. All that it
// writes comes out of this binary.
package scaffold

import (
	"bytes"
	"embed"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/wftui/wftui/core/fault"
)

//go:embed all:template
var templates embed.FS

// Plugin is a folder that was written to.
type Plugin struct {
	Name     string   `json:"name"`
	Dir      string   `json:"dir"`
	Language Language `json:"language"`
	SDK      string   `json:"sdk"`   // the copy inside Dir
	Files    []string `json:"files"` // at the top of Dir
}

// files are contents by their slash-separated path in a plugin's folder.
type files map[string][]byte

// Write makes a plugin in dir, which must be absolute, and new or empty.
func Write(dir string, language Language) (Plugin, error) {
	name := nameFor(dir)
	if name == "" {
		return Plugin{}, fault.Invalid.New("the folder's name becomes the plugin's, so %q needs a Latin letter or a digit", filepath.Base(dir))
	}
	switch entries, err := os.ReadDir(dir); {
	case len(entries) > 1 || len(entries) == 1 && entries[0].Name() != ".git":
		return Plugin{}, fault.Conflict.New("%s is not empty; name a new folder", dir)
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return Plugin{}, err
	}
	all, err := render(language, name)
	if err != nil {
		return Plugin{}, err
	}
	sdk, err := language.sdk(all["go.mod"], nil)
	if err != nil {
		return Plugin{}, err
	}
	maps.Copy(all, sdk)
	plugin := describe(dir, language, all)
	if err := all.write(dir); err != nil {
		for _, written := range plugin.Files {
			_ = os.RemoveAll(filepath.Join(dir, written)) // err is the one to report
		}
		return Plugin{}, err
	}
	return plugin, nil
}

// UpdateSDK replaces the SDK in a plugin's folder with this binary's, and leaves the plugin's own code alone.
func UpdateSDK(dir string) (Plugin, error) {
	language, err := languageOf(os.DirFS(dir))
	if err != nil {
		return Plugin{}, fault.Invalid.New("%s: %v", dir, err)
	}
	goMod, _ := os.ReadFile(filepath.Join(dir, "go.mod")) // only Go has these two
	goSum, _ := os.ReadFile(filepath.Join(dir, "go.sum"))
	sdk, err := language.sdk(goMod, goSum)
	if err == nil && language == Go {
		err = os.RemoveAll(filepath.Join(dir, goSDKDir)) // a file that the SDK has dropped would not compile
	}
	if err != nil {
		return Plugin{}, err
	}
	return describe(dir, language, sdk), sdk.write(dir)
}

func describe(dir string, language Language, written files) Plugin {
	var top []string
	for name := range written {
		first, _, _ := strings.Cut(name, "/")
		top = append(top, first)
	}
	slices.Sort(top)
	return Plugin{Name: nameFor(dir), Dir: dir, Language: language, SDK: filepath.Join(dir, sdkNames[language]), Files: slices.Compact(top)}
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

func nameFor(dir string) string {
	const longest = 48 // leaves room for the names of its parts
	name := notInName.ReplaceAllString(strings.ToLower(filepath.Base(dir)), "-")
	return strings.Trim(name[:min(len(name), longest)], "-")
}

// render fills in the templates that all languages share, and the language's own.
func render(language Language, name string) (files, error) {
	parsed, err := template.ParseFS(templates, "template/*.tmpl", path.Join("template", string(language), "*.tmpl"))
	if err != nil {
		return nil, err
	}
	rendered := files{}
	for _, each := range parsed.Templates() {
		var content bytes.Buffer
		if err := each.Execute(&content, Plugin{Name: name}); err != nil {
			return nil, err
		}
		rendered[strings.TrimSuffix(each.Name(), ".tmpl")] = content.Bytes()
	}
	return rendered, nil
}

func (f files) write(dir string) error {
	for name, content := range f {
		file := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(file, content, 0o666); err != nil {
			return err
		}
	}
	return nil
}
