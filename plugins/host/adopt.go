package host

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
)

// Releases implements plugin.Manager.
func (h *Host) Releases(name string) (checksums []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, kept := range h.manifest[name] {
		checksums = append(checksums, kept.Checksum)
	}
	return checksums
}

// OpenRelease implements plugin.Manager.
func (h *Host) OpenRelease(name, checksum string) (io.ReadCloser, error) {
	return os.Open(release{Name: name, Checksum: checksum}.path(h.config.Dir))
}

// Adopt implements plugin.Manager. An earlier version that cannot run here is left out.
func (h *Host) Adopt(ctx context.Context, name string, checksums []string, fetch func(checksum string) io.Reader) error {
	h.changing.Lock()
	defer h.changing.Unlock()
	var releases []release
	for i, checksum := range checksums {
		adopted, err := h.obtain(ctx, name, checksum, fetch)
		if err == nil {
			releases = append(releases, adopted)
		} else if i == 0 {
			return err
		}
	}
	if err := h.checkClaims(releases[0]); err != nil {
		return err
	}
	_, err := h.switchTo(releases)
	return err
}

func (h *Host) obtain(ctx context.Context, name, checksum string, fetch func(checksum string) io.Reader) (release, error) {
	if i := slices.IndexFunc(h.manifest[name], func(r release) bool { return r.Checksum == checksum }); i >= 0 {
		return h.manifest[name][i], nil
	}
	c, err := h.stage(ctx, fetch(checksum))
	if err != nil {
		return release{}, err
	}
	defer c.Close()
	if c.program.Checksum != checksum || c.program.Name != name {
		return release{}, fmt.Errorf("the copy of %s in the store is not the one that was installed", name)
	}
	return c.program.release, c.keep()
}
