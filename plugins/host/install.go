package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/plugin"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/storage/disk"
	"github.com/wftui/wftui/storage/durable"
)

const (
	maxBinaryBytes = 1 << 30
	keptReleases   = 4 // the current one, and three to roll back to
)

// Install implements plugin.Manager. It runs the binary once, to learn what it serves.
func (h *Host) Install(ctx context.Context, binary io.Reader, displayName string) (plugin.Status, error) {
	h.changing.Lock()
	defer h.changing.Unlock()
	candidate, err := h.receive(binary)
	defer os.Remove(candidate.path)
	if err == nil {
		err = h.interview(ctx, &candidate)
	}
	if err != nil {
		return plugin.Status{}, fault.Invalid.New("cannot install %s: %v", displayName, err)
	}
	if err := h.checkClaims(candidate.release); err != nil {
		return plugin.Status{}, fault.Conflict.New("cannot install %s: %v", displayName, err)
	}
	file, err := os.Open(candidate.path)
	if err != nil {
		return plugin.Status{}, err
	}
	defer file.Close()
	if err := durable.Rename(file, candidate.release.path(h.config.Dir), 0o700); err != nil {
		return plugin.Status{}, err
	}
	earlier := slices.DeleteFunc(slices.Clone(h.manifest[candidate.Name]), func(r release) bool { return r.Checksum == candidate.Checksum })
	releases := append([]release{candidate.release}, earlier...)
	return h.switchTo(releases[:min(len(releases), keptReleases)])
}

// Rollback implements plugin.Manager.
func (h *Host) Rollback(name string) (plugin.Status, error) {
	h.changing.Lock()
	defer h.changing.Unlock()
	releases, err := h.releases(name)
	if err != nil {
		return plugin.Status{}, err
	}
	if len(releases) == 1 {
		return plugin.Status{}, fault.Conflict.New("the plugin %s has no earlier version than %s", name, releases[0].Version)
	}
	earlier := program{release: releases[1], path: releases[1].path(h.config.Dir)}
	if err := cmp.Or(h.checkClaims(earlier.release), earlier.verify()); err != nil {
		return plugin.Status{}, fault.Conflict.New("cannot roll %s back to %s: %v", name, earlier.Version, err)
	}
	return h.switchTo(releases[1:])
}

// Remove implements plugin.Manager.
func (h *Host) Remove(name string) error {
	h.changing.Lock()
	defer h.changing.Unlock()
	if _, err := h.releases(name); err != nil {
		return err
	}
	installed := maps.Clone(h.manifest)
	delete(installed, name)
	if err := installed.save(h.config.Dir); err != nil {
		return err
	}
	h.load(installed)
	return nil
}

func (h *Host) releases(name string) ([]release, error) {
	switch {
	case h.manifest[name] != nil:
		return h.manifest[name], nil
	case h.loaded[name] != nil:
		return nil, fault.Conflict.New("the plugin %s is part of wftui itself", name)
	default:
		return nil, fault.NotFound.New("no plugin is named %q%s", name, text.DidYouMean(name, slices.Sorted(maps.Keys(h.loaded))))
	}
}

// switchTo makes the first of a plugin's releases the one that runs.
func (h *Host) switchTo(releases []release) (plugin.Status, error) {
	name, installed := releases[0].Name, manifest{}
	maps.Copy(installed, h.manifest)
	installed[name] = releases
	if err := installed.save(h.config.Dir); err != nil {
		return plugin.Status{}, err
	}
	h.load(installed)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.loaded[name].forgive() // installing the same binary again mends a damaged copy
	return h.status(name), nil
}

// receive copies a binary into the plugin directory.
func (h *Host) receive(binary io.Reader) (candidate program, err error) {
	dir := filepath.Join(h.config.Dir, binariesDir)
	if err := durable.MkdirAll(dir, 0o700); err != nil {
		return candidate, err
	}
	file, err := os.CreateTemp(dir, ".new")
	if err != nil {
		return candidate, err
	}
	candidate.path = file.Name()
	limited := &io.LimitedReader{R: disk.Guard(dir, binary), N: maxBinaryBytes}
	candidate.Checksum, err = checksum(io.TeeReader(limited, file))
	if limited.N == 0 {
		err = errors.New("a plugin must be smaller than 1 GiB")
	}
	return candidate, errors.Join(err, file.Chmod(0o700), file.Close())
}

var (
	pluginName = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{0,63}$`)
	// A bound such as {1,200} would copy these large classes 200 times at every start of wftui.
	visible = regexp.MustCompile(`^[\pL\pN\pP\pS]+$`)
)

func isOneWord(s string) bool { return utf8.RuneCountInString(s) <= 200 && visible.MatchString(s) }

// interview starts a candidate, and fills in what it says of itself.
func (h *Host) interview(ctx context.Context, candidate *program) error {
	process, err := h.start(ctx, *candidate, &journal{clock: h.config.Clock})
	if err != nil {
		return err
	}
	process.stop()
	said := process.client.Description
	candidate.Name, candidate.Version, candidate.Parts, candidate.Installed = said.Name, said.Version, said.Parts, h.config.Clock.Now()
	switch {
	case !pluginName.MatchString(said.Name):
		return fmt.Errorf(`its name %.80q must be at most 64 lower-case letters, digits, ".", "_" and "-"`, said.Name)
	case !isOneWord(said.Version):
		return fmt.Errorf("its version %.80q must be one word, such as 1.0.0", said.Version)
	case len(said.Parts) == 0:
		return errors.New("it serves no step, chooser or rule")
	}
	seen := map[partKey]bool{}
	for _, part := range said.Parts {
		switch {
		case !slices.Contains([]step.Kind{step.KindStep, step.KindChooser, step.KindRule}, part.Kind):
			return fmt.Errorf("its part %.80q is a %.40q, which this wftui does not know", part.Name, part.Kind)
		case !isOneWord(part.Name):
			return fmt.Errorf("the name of its %s %.80q must be one word", part.Kind, part.Name)
		case seen[keyOf(part)]:
			return fmt.Errorf("it serves the %s %s twice", part.Kind, part.Name)
		}
		seen[keyOf(part)] = true
	}
	return nil
}

// checkClaims refuses a release that has a part whose name is taken.
func (h *Host) checkClaims(r release) error {
	for _, part := range r.Parts {
		holder, taken := h.Lookup(part.Kind, part.Name)
		switch {
		case !taken || holder.Info().Plugin == r.Name:
		case holder.Info().Plugin == "":
			return fmt.Errorf("the %s %s is built in; rename the plugin's", part.Kind, part.Name)
		default:
			return fmt.Errorf("the plugins %s and %s both claim the %s %s; rename it, or remove %[2]s first", r.Name, holder.Info().Plugin, part.Kind, part.Name)
		}
	}
	return nil
}
