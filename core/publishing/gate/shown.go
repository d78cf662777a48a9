package gate

import (
	"iter"
	"time"

	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple keptManifest Reading
//msgp:ignore RequestKeys
//msgp:newtime
//msgp:timezone utc

// keptManifest is a manifest that a request has shown, had approved or pinned.
type keptManifest struct {
	Request  uint64
	Revision string
	Manifest manifest.Manifest
}

// Reading says what a person was last shown of a task. There is none while that is what the task opened with.
type Reading struct {
	Request  uint64
	Task     string
	User     string
	Revision string
	Time     time.Time
}

var (
	keptManifests = storage.NewTable("manifest", func(k *keptManifest) string { return storage.Ascending(k.Request) + k.Revision })
	readings      = storage.NewTable("reading", func(r *Reading) string { return readingKey(r.Request, r.Task, r.User) })
)

func readingKey(request uint64, task, user string) string {
	return storage.Ascending(request) + storage.Fields(task, user)
}

// Keep stores a request's manifest, and returns its revision. The content that it names is kept for good.
func Keep(tx *storage.Tx, request uint64, m *manifest.Manifest) string {
	revision := m.Revision()
	keepAs(tx, request, revision, m)
	return revision
}

func keepAs(tx *storage.Tx, request uint64, revision string, m *manifest.Manifest) {
	if Kept(tx, request, revision) != nil {
		return
	}
	keptManifests.Put(tx, &keptManifest{Request: request, Revision: revision, Manifest: *m})
	for _, entry := range m.Entries {
		if entry.Action == manifest.Publish {
			history.Hold(tx, RefOf(entry))
		}
	}
}

// Kept returns one of a request's manifests, or nil.
func Kept(r storage.Reader, request uint64, revision string) *manifest.Manifest {
	if kept := keptManifests.Get(r, storage.Ascending(request)+revision); kept != nil {
		return &kept.Manifest
	}
	return nil
}

// AllKept visits every manifest that a request has kept, with its revision.
func AllKept(r storage.Reader, request uint64) iter.Seq2[string, *manifest.Manifest] {
	return func(yield func(string, *manifest.Manifest) bool) {
		for _, kept := range keptManifests.Scan(r, storage.Range{Prefix: storage.Ascending(request)}) {
			if !yield(kept.Revision, &kept.Manifest) {
				return
			}
		}
	}
}

// NoteReading records that a person has been shown a manifest.
func NoteReading(tx *storage.Tx, reading Reading, m *manifest.Manifest) {
	reading.Revision = Keep(tx, reading.Request, m)
	readings.Put(tx, &reading)
}

// LastReading returns what a person was last shown of a task, or nil.
func LastReading(r storage.Reader, request uint64, task, user string) *Reading {
	return readings.Get(r, readingKey(request, task, user))
}

// RequestKeys names the manifests and readings of some requests, so that they can be looked for outside the
// change that purges those.
type RequestKeys struct{ manifests, readings []string }

// KeysOfRequests takes sorted ids.
func KeysOfRequests(r storage.Reader, requests []uint64) RequestKeys {
	return RequestKeys{keptManifests.FiledUnder(r, requests), readings.FiledUnder(r, requests)}
}

// Delete drops them. The requests' rows in the log stay.
func (keys RequestKeys) Delete(tx *storage.Tx) {
	keptManifests.DeleteAll(tx, keys.manifests)
	readings.DeleteAll(tx, keys.readings)
}
