package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/plugin"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/script"
	"github.com/wftui/wftui/storage/disk"
	"github.com/wftui/wftui/storage/durable"
)

const maxUploadBytes = 1 << 30

// candidate implements plugin.Candidate. It has a supervisor of its own, whose counts are not kept.
type candidate struct {
	*supervisor
	staging string // holds an upload until it is activated; "" for a rollback
}

// Prepare implements plugin.Manager. It runs the plugin once, to learn what it serves.
func (h *Host) Prepare(ctx context.Context, upload io.Reader, displayName string) (plugin.Candidate, error) {
	c, err := h.stage(ctx, upload)
	if err != nil {
		return nil, fault.Invalid.New("cannot install %s: %v", displayName, err)
	}
	if err := h.checkClaims(c.program.release); err != nil {
		c.Close()
		return nil, fault.Conflict.New("cannot install %s: %v", displayName, err)
	}
	return c, nil
}

// PrepareRollback implements plugin.Manager.
func (h *Host) PrepareRollback(name string) (plugin.Candidate, error) {
	h.changing.Lock()
	defer h.changing.Unlock()
	releases, err := h.releases(name)
	if err != nil {
		return nil, err
	}
	if len(releases) == 1 {
		return nil, fault.Conflict.New("the plugin %s has no earlier version than %s", name, releases[0].Version)
	}
	earlier := releases[1].program(h.config.Dir)
	if err := errors.Join(h.checkClaims(earlier.release), earlier.verify()); err != nil {
		return nil, fault.Conflict.New("cannot roll %s back to %s: %v", name, earlier.Version, err)
	}
	return &candidate{supervisor: newSupervisor(h, earlier)}, nil
}

// stage copies an upload into a folder of its own, and interviews it.
func (h *Host) stage(ctx context.Context, upload io.Reader) (*candidate, error) {
	root := filepath.Join(h.config.Dir, stagingDir)
	if err := durable.MkdirAll(root, 0o700); err != nil {
		return nil, err
	}
	staging, err := os.MkdirTemp(root, "")
	if err != nil {
		return nil, err
	}
	received, err := receive(staging, upload)
	if err == nil {
		err = h.interview(ctx, &received)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(staging))
	}
	return &candidate{supervisor: newSupervisor(h, received), staging: staging}, nil
}

func receive(dir string, upload io.Reader) (program, error) {
	received := program{path: filepath.Join(dir, "plugin"), unpacked: filepath.Join(dir, unpackedDir)}
	file, err := os.OpenFile(received.path, os.O_RDWR|os.O_CREATE, 0o700)
	if err != nil {
		return received, err
	}
	limited := &io.LimitedReader{R: disk.Guard(dir, upload), N: maxUploadBytes}
	received.Checksum, err = checksum(io.TeeReader(limited, file))
	if limited.N == 0 {
		err = fmt.Errorf("a plugin must be smaller than %d GiB", maxUploadBytes>>30)
	}
	received.Script = script.IsArchive(file)
	return received, errors.Join(err, file.Close())
}

func (c *candidate) Lookup(kind step.Kind, name string) (step.Handler, bool) {
	for _, known := range []string{name, c.host.config.Aliases[name]} {
		key := partKey{kind, known}
		if i := slices.IndexFunc(c.handlers, func(h *handler) bool { return keyOf(h.info) == key }); i >= 0 {
			return c.handlers[i], true
		}
		if other, found := (*c.host.handlers.Load())[key]; found && other.Info().Plugin != c.program.Name {
			return other, true
		}
	}
	return nil, false
}

func (c *candidate) Status() plugin.Status { return c.status() }

func (c *candidate) Activate() (plugin.Status, error) {
	h, chosen := c.host, c.program.release
	h.changing.Lock()
	defer h.changing.Unlock()
	if err := h.checkClaims(chosen); err != nil { // again, since another plugin may have come meanwhile
		return plugin.Status{}, fault.Conflict.New("cannot install %s: %v", chosen.Name, err)
	}
	kept := slices.Clone(h.manifest[chosen.Name])
	if c.staging == "" {
		if len(kept) < 2 || kept[1].Checksum != chosen.Checksum {
			return plugin.Status{}, fault.Conflict.New("the plugin %s has changed meanwhile; try again", chosen.Name)
		}
		return h.switchTo(kept[1:])
	}
	if err := c.keep(); err != nil {
		return plugin.Status{}, err
	}
	earlier := slices.DeleteFunc(kept, func(r release) bool { return r.Checksum == chosen.Checksum })
	return h.switchTo(append([]release{chosen}, earlier...))
}

// keep moves the upload to where installed releases are.
func (c *candidate) keep() error {
	file, err := os.Open(c.program.path)
	if err != nil {
		return err
	}
	defer file.Close()
	return durable.Rename(file, c.program.release.path(c.host.config.Dir), 0o700)
}

func (c *candidate) Close() {
	c.retire()
	if c.staging != "" {
		_ = os.RemoveAll(c.staging) // what is left goes at the next start
	}
}
