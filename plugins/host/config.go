package host

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/jonboulle/clockwork"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/sdk"
)

// Config says where plugins are kept and how they run.
type Config struct {
	Dir      string // for the manifest and the binaries, inside the workspace; made when first needed
	Builtins []step.Handler
	Bundled  []Bundled
	// ScriptAdapter is a command that calls script.Serve on the folder that is appended to it.
	ScriptAdapter []string
	Aliases       map[string]string   // further names for handlers, which give way to a handler of that name
	Settings      map[string]Settings // by plugin name
	Clock         clockwork.Clock     // the real one if nil
	Logger        *slog.Logger        // silent if nil
}

// Bundled is a plugin that needs no installing, since wftui's own binary serves it. It runs out of
// process like any other. An installed plugin of the same name takes its place.
type Bundled struct {
	Name    string
	Version string
	Parts   []*sdk.Part // describe the plugin and check arguments, so that neither needs a process
	Path    string
	Args    []string
}

// Settings is one plugin's section of wftui.yaml.
type Settings struct {
	Settings    map[string]string `yaml:"settings"`    // read with Job.Setting
	Secrets     map[string]Secret `yaml:"secrets"`     // likewise, but hidden in logs and failures
	Env         map[string]string `yaml:"env"`         // for the process, which inherits nothing
	Timeout     string            `yaml:"timeout"`     // of one call; overrides what the parts declare
	Concurrency int               `yaml:"concurrency"` // of each part; likewise
	Memory      string            `yaml:"memory"`      // of its processes together, such as 512MiB, or "off"
}

// Secret says where a value is kept. It is read whenever the plugin starts.
type Secret struct {
	File string `yaml:"file"` // absolute, or relative to the workspace
	Env  string `yaml:"env"`  // a variable in wftui's environment
}

// defaultTimeout bounds a call when neither the part nor the settings do.
const defaultTimeout = time.Minute

func (s Settings) check(plugin string) error {
	if timeout, err := text.ParseDuration(s.Timeout); errors.Is(err, text.ErrCapitalM) {
		return fmt.Errorf("plugins.%s.timeout: %w", plugin, err)
	} else if s.Timeout != "" && (err != nil || timeout == 0) {
		return fault.Invalid.New("plugins.%s.timeout: %q is not a duration above zero, such as 30s or 5m", plugin, s.Timeout)
	}
	if _, err := parseMemory(s.Memory); s.Memory != "" && err != nil {
		return fault.Invalid.New("plugins.%s.memory: %v", plugin, err)
	}
	if s.Concurrency < 0 {
		return fault.Invalid.New("plugins.%s.concurrency cannot be negative", plugin)
	}
	for name, secret := range s.Secrets {
		if (secret.File == "") == (secret.Env == "") {
			return fault.Invalid.New("plugins.%s.secrets.%s needs either file or env", plugin, name)
		}
	}
	return nil
}

// limit applies the settings to a part's limits.
func (s Settings) limit(part step.Info) step.Info {
	if timeout, err := text.ParseDuration(s.Timeout); err == nil {
		part.Timeout = timeout
	}
	if part.Timeout <= 0 {
		part.Timeout = defaultTimeout
	}
	if s.Concurrency > 0 {
		part.Concurrency = s.Concurrency
	}
	return part
}

// resolve returns all that Job.Setting can read, and the secret values among it.
func (s Settings) resolve(workspace string) (values map[string]string, secrets []string, err error) {
	values = map[string]string{}
	maps.Copy(values, s.Settings)
	for name, secret := range s.Secrets {
		if values[name], err = secret.Read(workspace); err != nil {
			return nil, nil, fmt.Errorf("its secret %s cannot be read: %w", name, err)
		}
		secrets = append(secrets, values[name])
	}
	return values, secrets, nil
}

// Read returns the secret's present value.
func (s Secret) Read(workspace string) (string, error) {
	if s.Env != "" {
		value, set := os.LookupEnv(s.Env)
		if !set {
			return "", fmt.Errorf("the environment variable %s is not set", s.Env)
		}
		return value, nil
	}
	if !filepath.IsAbs(s.File) {
		s.File = filepath.Join(workspace, s.File)
	}
	file, err := os.Open(s.File)
	if err != nil {
		return "", err
	}
	defer file.Close()
	value, err := io.ReadAll(text.Decode(file))
	return strings.TrimRight(string(value), "\r\n"), err
}
