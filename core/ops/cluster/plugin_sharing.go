package cluster

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"slices"
	"sync"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/plugin"
	"github.com/wftui/wftui/storage"
)

// Reach says which servers a change to a plugin is for.
type Reach uint8

// The reaches.
const (
	AsInstalled Reach = iota // every server if the plugin is shared, and otherwise this one
	Everywhere
	OnlyHere
)

// PluginSharing keeps a workspace's plugins as the shared store says they are. On a store with one
// owner it only makes the changes that it is given.
type PluginSharing struct {
	db      *storage.DB
	local   plugin.Manager
	logger  *slog.Logger
	adopted func()
	stop    func()

	mu      sync.Mutex          // held while the local plugins may differ from the store's
	settled map[string][]string // by plugin, the releases that were last adopted, or tried in vain
}

// SharePlugins catches up with the other servers, and follows them until Close. It calls adopted after each change of theirs.
func SharePlugins(db *storage.DB, local plugin.Manager, logger *slog.Logger, adopted func()) *PluginSharing {
	s := &PluginSharing{db: db, local: local, logger: logger, adopted: adopted, stop: func() {}, settled: map[string][]string{}}
	if !db.IsShared() {
		return s
	}
	ctx, cancel := context.WithCancel(context.Background())
	changed := make(chan struct{}, 1)
	stopObserving := sharedPlugins.Observe(db, func([]storage.Change[sharedPlugin]) {
		select {
		case changed <- struct{}{}:
		default:
		}
	})
	s.catchUp(ctx)
	var following sync.WaitGroup
	following.Go(func() { s.follow(ctx, changed) })
	s.stop = func() {
		stopObserving()
		cancel()
		following.Wait()
	}
	return s
}

// Close stops following.
func (s *PluginSharing) Close() { s.stop() }

func (s *PluginSharing) follow(ctx context.Context, changed <-chan struct{}) {
	for {
		select {
		case <-changed:
			s.catchUp(ctx)
		case <-ctx.Done():
			return
		}
	}
}

func (s *PluginSharing) catchUp(ctx context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.adoptAll(ctx)
}

func (s *PluginSharing) adoptAll(ctx context.Context) {
	var all []*sharedPlugin
	// A read that fails ends the session, and the next one begins by calling every observer.
	_ = s.db.View(func(r storage.Reader) error {
		for _, shared := range sharedPlugins.Scan(r, storage.Range{}) {
			all = append(all, shared)
		}
		return nil
	})
	for _, shared := range all {
		wanted := shared.checksums()
		settled, known := s.settled[shared.Name]
		if known && slices.Equal(settled, wanted) || slices.Equal(s.local.Releases(shared.Name), wanted) {
			s.settled[shared.Name] = wanted
			continue
		}
		session := s.db.Session()
		err := s.adopt(ctx, shared)
		if err == nil || session == s.db.Session() { // otherwise the store was at fault, and it is worth another try
			s.settled[shared.Name] = wanted
		}
		if err != nil {
			s.logger.Error("a plugin that was installed on another server cannot be installed here", "plugin", shared.Name, "error", err)
			continue
		}
		s.adopted()
	}
}

func (s *PluginSharing) adopt(ctx context.Context, shared *sharedPlugin) error {
	if len(shared.Releases) == 0 {
		return s.local.Remove(shared.Name)
	}
	return s.local.Adopt(ctx, shared.Name, shared.checksums(), func(checksum string) io.Reader {
		wanted, _ := shared.find(checksum)
		return &chunkReader{db: s.db, release: wanted}
	})
}

// Change calls act, which changes one plugin here, and then has the other servers do the same.
// It reports whether it did have them do so.
func (s *PluginSharing) Change(ctx context.Context, name string, reach Reach, act func() error) (shared bool, err error) {
	if !s.db.IsShared() {
		return false, act()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.adoptAll(ctx)
	before := sharedPlugins.Get(s.db.Draft(), name)
	wasShared := before != nil && len(before.Releases) > 0
	if reach == OnlyHere && wasShared {
		return false, fault.Conflict.New("%s is installed on every server; remove it before installing it on one alone", name)
	}
	if err := act(); err != nil {
		return false, err
	}
	ctx = context.WithoutCancel(ctx) // it has happened here, whether or not the caller still listens
	delete(s.settled, name)
	if reach != Everywhere && !wasShared {
		return false, s.db.Update(ctx, func(tx *storage.Tx) error {
			sharedPlugins.Delete(tx, name) // or the record of an earlier removal would remove it again
			return nil
		})
	}
	if err := s.publish(ctx, name, before); err != nil {
		s.adoptAll(ctx) // goes back to what the others have
		return false, err
	}
	return true, nil
}

func (s *PluginSharing) publish(ctx context.Context, name string, before *sharedPlugin) error {
	after := &sharedPlugin{Name: name}
	for _, checksum := range s.local.Releases(name) {
		kept, stored := before.find(checksum)
		if !stored {
			file, err := s.local.OpenRelease(name, checksum)
			if err != nil {
				return err
			}
			kept, err = upload(ctx, s.db, checksum, file)
			if err := errors.Join(err, file.Close()); err != nil {
				return err
			}
		}
		after.Releases = append(after.Releases, kept)
	}
	return s.db.Update(ctx, after.replace)
}
