package scaffold

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/plugins"
)

// Language is one that has an SDK.
type Language string

// The languages.
const (
	Go     Language = "go"
	Python Language = "python"
	Node   Language = "node"
)

// sdkNames say where each language's SDK is in a plugin's folder.
var sdkNames = map[Language]string{Go: goSDKDir, Python: "wftui.py", Node: "wftui.js"}

// ParseLanguage also takes the other names that people use.
func ParseLanguage(name string) (Language, error) {
	switch strings.ToLower(name) {
	case "go", "golang":
		return Go, nil
	case "python", "python3", "py":
		return Python, nil
	case "node", "nodejs", "javascript", "js":
		return Node, nil
	}
	return "", fault.Invalid.New("there is no SDK for %.40q; use go, python or node", name)
}

func languageOf(folder fs.FS) (Language, error) {
	if goMod, _ := fs.ReadFile(folder, "go.mod"); bytes.Contains(goMod, []byte(module+" ")) && !bytes.Contains(goMod, []byte("module "+module+"\n")) {
		return Go, nil
	}
	for _, language := range []Language{Python, Node} {
		if _, err := fs.Stat(folder, sdkNames[language]); err == nil {
			return language, nil
		}
	}
	return "", errors.New("this is not a plugin's folder, which has wftui.py, wftui.js or a go.mod that requires " + module)
}

// sdk returns the files of the SDK. For Go that includes the plugin's go.mod and go.sum, brought up to date.
func (l Language) sdk(goMod, goSum []byte) (files, error) {
	if l == Go {
		return goSDK(goMod, goSum)
	}
	dir, library := path.Join("script", string(l)), files{}
	entries, err := fs.ReadDir(plugins.Source, dir)
	for _, entry := range entries {
		library[entry.Name()], _ = fs.ReadFile(plugins.Source, path.Join(dir, entry.Name())) // it is embedded
	}
	return library, err
}
