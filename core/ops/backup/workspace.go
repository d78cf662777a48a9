package backup

import (
	"io"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

// Workspace is what a backup is taken of, or restored into.
type Workspace struct {
	DB       *storage.DB
	Binaries Binaries
	Files    Files // nil if there are none
}

// Binaries keeps bytes by their hash.
type Binaries interface {
	Open(binary content.Binary) (io.ReadCloser, error)
	Store(bytes io.Reader) (content.Binary, error)
}

// Files is what a workspace keeps beside its store. Names are relative, with slashes.
type Files interface {
	// Each visits the files. Without secrets, it leaves out those that only the server's machine may see.
	Each(secrets bool, visit func(name string, size int64, bytes io.Reader) error) error
	// Holds reports whether Each could give this name, so that a backup can write nowhere else.
	Holds(name string) bool
	// Restore writes a file, and returns once it is on disk.
	Restore(name string, bytes io.Reader) error
}
