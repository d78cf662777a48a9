// Package script makes a plugin of a folder with a manifest and a script. Its adapter is an ordinary
// plugin, written on the SDK, that speaks a line protocol to the script. docs/script-plugins.md
// describes both.
package script

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/wftui/wftui/core/text"
)

// ManifestName is the file that makes a folder a plugin.
const ManifestName = "plugin.yaml"

const maxManifestBytes = 64 << 10

// Manifest says what a script plugin is called, and how it is run.
type Manifest struct {
	Name    string   `yaml:"name"`
	Version string   `yaml:"version"`
	Script  string   `yaml:"script"`  // a Python or JavaScript file
	Command []string `yaml:"command"` // in its place, a program in any language with its arguments
}

var interpreters = map[string]string{".py": "python3", ".js": "node", ".mjs": "node", ".cjs": "node"}

// ReadManifest reads and checks a folder's manifest. Its Command is always set.
func ReadManifest(folder fs.FS) (Manifest, error) {
	file, err := folder.Open(ManifestName)
	if err != nil {
		return Manifest{}, fmt.Errorf("it has no %s", ManifestName)
	}
	defer file.Close()
	source, err := io.ReadAll(io.LimitReader(text.Decode(file), maxManifestBytes+1))
	if len(source) > maxManifestBytes {
		err = fmt.Errorf("it is longer than %d KiB", maxManifestBytes>>10)
	}
	var manifest Manifest
	if err == nil {
		err = manifest.parse(source)
	}
	if err == nil {
		err = manifest.complete(folder)
	}
	if err != nil {
		return Manifest{}, fmt.Errorf("%s: %s", ManifestName, strings.Join(strings.Fields(err.Error()), " "))
	}
	return manifest, nil
}

func (m *Manifest) parse(source []byte) error {
	var byKey map[string]yaml.Node
	if err := yaml.Unmarshal(source, &byKey); err != nil {
		return err
	}
	keys := []string{"name", "version", "script", "command"}
	for key, value := range byKey {
		if !slices.Contains(keys, key) {
			return fmt.Errorf("line %d: unknown key %.40q%s", value.Line, key, cmp.Or(text.DidYouMean(key, keys), "; there are "+strings.Join(keys, ", ")))
		}
		if key == "command" && value.Kind != yaml.SequenceNode {
			return fmt.Errorf("line %d: write the command as a list, as in `command: [ruby, main.rb]`", value.Line)
		}
	}
	return yaml.Unmarshal(source, m)
}

func (m *Manifest) complete(folder fs.FS) error {
	switch {
	case m.Name == "" || m.Version == "":
		return errors.New("it needs a name and a version, as in `name: acme` and `version: 1.0.0`")
	case (m.Script == "") == (len(m.Command) == 0):
		return errors.New("it needs either `script: main.py`, or for another language `command: [ruby, main.rb]`")
	case m.Script == "":
		return nil
	}
	if _, err := fs.Stat(folder, path.Clean(m.Script)); err != nil {
		return fmt.Errorf("the script %q is not in the plugin's folder", m.Script)
	}
	interpreter, known := interpreters[strings.ToLower(path.Ext(m.Script))]
	if !known {
		return fmt.Errorf("%q is neither Python nor JavaScript; say how to run it, as in `command: [ruby, main.rb]`", m.Script)
	}
	m.Command = []string{interpreter, "./" + path.Clean(m.Script)}
	return nil
}
