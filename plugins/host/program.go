package host

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wftui/wftui/plugins/internal/memory"
	"github.com/wftui/wftui/plugins/script"
	"github.com/wftui/wftui/plugins/sdk"
)

const systemPath = "/usr/local/bin:/usr/bin:/bin"

// program is a release, and how to run it.
type program struct {
	release  // without a Name while it is being installed, and without a Checksum if it is bundled
	path     string
	args     []string
	unpacked string      // the folder of a script's files
	local    []*sdk.Part // a bundled plugin's parts, in the order of Parts
}

// verify refuses a file that is not the one that was installed.
func (p program) verify() error {
	if p.Name == "" || p.Checksum == "" {
		return nil
	}
	binary, err := os.Open(p.path)
	if err != nil {
		return fmt.Errorf("%w; install the plugin again", err)
	}
	defer binary.Close()
	sum, err := checksum(binary)
	if err == nil && sum != p.Checksum {
		return fmt.Errorf("its file %s has changed since it was installed, so its checksum is wrong; install the plugin again", p.path)
	}
	return err
}

// home is the program's working directory, where it may keep caches.
func (p program) home(dir string) string {
	return filepath.Join(dir, homesDir, cmp.Or(p.Name, ".new"))
}

// launch is all that it takes to start a program's process.
type launch struct {
	command []string
	dir     string
	env     []string // holds nothing of the host's own
	memory  int64    // in bytes; 0 for no limit
}

// prepareLaunch checks a program's files, and unpacks those of a script.
func (h *Host) prepareLaunch(p program) (launch, error) {
	l := launch{command: append([]string{p.path}, p.args...), dir: p.home(h.config.Dir)}
	if err := errors.Join(p.verify(), os.MkdirAll(l.dir, 0o700)); err != nil {
		return l, err
	}
	searchPath := systemPath
	if p.Script {
		manifest, err := h.unpack(p)
		if err != nil {
			return l, err
		}
		p.Name = manifest.Name // so that its settings can lead to its interpreter even while it is being installed
		l.command, searchPath = append(slices.Clone(h.config.ScriptAdapter), p.unpacked), pathFor(manifest.Command[0])
	}
	settings := h.config.Settings[p.Name]
	l.env, l.memory = []string{"HOME=" + l.dir, "PATH=" + searchPath}, settings.memoryLimit(p)
	if l.memory > 0 {
		l.env = append(l.env, fmt.Sprint("GOMEMLIMIT=", l.memory/10*8)) // Go then collects its garbage before that counts against it
		l.env = append(l.env, fmt.Sprint(memory.LimitVariable, "=", l.memory))
	}
	for name, value := range settings.Env {
		l.env = append(l.env, name+"="+value)
	}
	return l, nil
}

func (h *Host) unpack(p program) (script.Manifest, error) {
	if h.config.ScriptAdapter == nil {
		return script.Manifest{}, errors.New("this program cannot run script plugins")
	}
	h.unpacking.Lock()
	defer h.unpacking.Unlock()
	return script.Unpack(p.path, p.unpacked)
}

// pathFor lets a script find the interpreter that whoever started wftui would get, as from a version manager.
func pathFor(interpreter string) string {
	found, err := exec.LookPath(interpreter)
	if err != nil || strings.Contains(interpreter, "/") {
		return systemPath
	}
	return filepath.Dir(found) + ":" + systemPath
}
