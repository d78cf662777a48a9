package workspace

import (
	"errors"
	"os"
	"strings"

	"github.com/wftui/wftui/core/service"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/badger"
	"github.com/wftui/wftui/storage/blob"
	"github.com/wftui/wftui/storage/postgres"
)

func isBadger(store string) bool { return store == "" || strings.EqualFold(store, "badger") }

func checkStore(store string) error {
	if isBadger(store) {
		return nil
	}
	return postgres.CheckURL(store)
}

// storeParts is a workspace's data.
type storeParts struct {
	db     *storage.DB
	blobs  *blob.Store
	server service.ServerConfig
}

func (w *Workspace) openStore(settings Settings) (storeParts, error) {
	if isBadger(settings.Store) {
		return w.openBadger()
	}
	return w.openPostgres(settings)
}

func (w *Workspace) openBadger() (parts storeParts, err error) {
	if parts.blobs, err = blob.Open(w.Path(blobDir)); err != nil {
		return parts, err
	}
	store, err := badger.Open(w.Path(storeDir), w.Logger)
	if err == nil {
		parts.db, err = storage.Open(store)
	}
	return parts, err
}

func (w *Workspace) openPostgres(settings Settings) (parts storeParts, err error) {
	host, err := os.Hostname()
	if err != nil {
		return parts, err
	}
	parts.server = service.ServerConfig{Name: host + ":" + w.Dir, Aliases: settings.Aliases}
	store, err := postgres.Open(settings.Store, w.Logger)
	if err != nil {
		return parts, err
	}
	if parts.blobs, err = blob.OpenOn(store.Shelf(), w.Path(blobDir)); err != nil {
		return parts, errors.Join(err, store.Close())
	}
	parts.db, err = storage.Join(store)
	return parts, err
}

// ErrStoreDown is why a workspace does not open while its database takes no connections.
var ErrStoreDown = postgres.ErrDown
