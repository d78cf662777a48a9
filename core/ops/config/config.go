// Package config turns a workspace's configuration into files and back.
//
// Both sides become a Config: a set of small items, such as one membership or one model. Compare says how two
// differ, and Workspace.Apply makes one transaction put that right. No item holds a token or a setting.
package config

import (
	"cmp"
	"maps"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/wftui/wftui/core/api"
)

// kind is a sort of item. Each may rely on the kinds above it, so they are added in this order and removed in reverse.
type kind int

const (
	groupKind kind = iota
	userKind
	membershipKind
	keyKind
	grantKind
	templateKind
	modelKind
	protectionKind
	launcherKind
	reminderKind
)

var kindNames = [...]string{"group", "user", "membership", "key", "grant", "template", "model", "protection", "launcher", "reminder"}

func (k kind) String() string { return kindNames[k] }

type itemID struct {
	kind kind
	name string
}

func (id itemID) compare(other itemID) int {
	return cmp.Or(cmp.Compare(id.kind, other.kind), cmp.Compare(id.name, other.name))
}

// item is the least that is added, changed or removed.
type item interface {
	id() itemID
	// text is equal for two items of one id if they mean the same.
	text() string
	put(w *Workspace) error
	remove(w *Workspace) error
}

// entry is an item, and the file that it is in or would be exported to.
type entry struct {
	item
	file string
}

// Config is a configuration, or the part of one that some files have.
type Config struct {
	entries map[itemID]entry
	places  map[string]bool // of api.ConfigPlaces: those for which it speaks
}

func newConfig() *Config { return &Config{entries: map[itemID]entry{}, places: map[string]bool{}} }

func (c *Config) add(file string, added item) { c.entries[added.id()] = entry{added, file} }

func (c *Config) sorted() []entry {
	return slices.SortedFunc(maps.Values(c.entries), func(a, b entry) int { return a.id().compare(b.id()) })
}

// lacking returns the entries that another configuration does not have in the same form.
func (c *Config) lacking(other *Config) []entry {
	return slices.DeleteFunc(c.sorted(), func(e entry) bool {
		theirs, found := other.entries[e.id()]
		return found && theirs.text() == e.text()
	})
}

// extras returns the entries that wanted leaves out, although it speaks for their place.
func (c *Config) extras(wanted *Config) []entry {
	return slices.DeleteFunc(c.sorted(), func(e entry) bool {
		_, found := wanted.entries[e.id()]
		return found || !wanted.places[api.ConfigPlaceOf(e.file)] || isBuiltIn(e.item)
	})
}

// Compare lists what it takes to get from one configuration to another.
func Compare(present, wanted *Config, prune bool) []api.ConfigChange {
	changes := []api.ConfigChange{}
	for _, e := range wanted.lacking(present) {
		change := changeOf(api.ConfigAdd, e)
		if old, found := present.entries[e.id()]; found {
			change.Action, change.Diff = api.ConfigUpdate, udiff.Unified("workspace", e.file, old.text(), e.text())
		}
		changes = append(changes, change)
	}
	action := api.ConfigKeep
	if prune {
		action = api.ConfigRemove
	}
	for _, e := range present.extras(wanted) {
		changes = append(changes, changeOf(action, e))
	}
	return changes
}

func changeOf(action api.ConfigAction, e entry) api.ConfigChange {
	return api.ConfigChange{Action: action, Kind: e.id().kind.String(), Name: e.id().name}
}
