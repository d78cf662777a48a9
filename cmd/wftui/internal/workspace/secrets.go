package workspace

import (
	"fmt"
	"maps"
	"slices"

	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/plugins/host"
)

func checkSecrets(secrets map[string]host.Secret) error {
	for _, name := range slices.Sorted(maps.Keys(secrets)) {
		if secret := secrets[name]; (secret.File == "") == (secret.Env == "") {
			return fmt.Errorf("%s needs either file or env", name)
		}
	}
	return nil
}

// secrets are read at each use, so that a new value needs no restart.
func (w *Workspace) secrets(settings Settings) engine.Secrets {
	readers := engine.Secrets{}
	for name, secret := range settings.Secrets {
		readers[name] = func() (string, error) { return secret.Read(w.Dir) }
	}
	return readers
}
