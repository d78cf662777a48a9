package cli

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Files is a user's access to the machine that a command runs on.
type Files interface {
	Open(name string) (fs.File, error)
	Stat(name string) (fs.FileInfo, error)
	// OpenFolder gives a folder that no symbolic link leads out of.
	OpenFolder(name string) (*os.Root, error)
	// MakeFolder creates a folder and those above it, unless they exist.
	MakeFolder(name string) error
	Abs(name string) (string, error)
	// Replace writes a file whole or not at all. A new file gets mode, less the umask.
	Replace(name string, mode fs.FileMode, write func(io.Writer) error) error
}

// LocalFiles is the Files of the user who started this process.
type LocalFiles struct{}

// Open implements Files.
func (LocalFiles) Open(name string) (fs.File, error) { return os.Open(name) }

// Stat implements Files.
func (LocalFiles) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

// OpenFolder implements Files.
func (LocalFiles) OpenFolder(name string) (*os.Root, error) { return os.OpenRoot(name) }

// MakeFolder implements Files.
func (LocalFiles) MakeFolder(name string) error { return os.MkdirAll(name, 0o777) }

// Abs implements Files.
func (LocalFiles) Abs(name string) (string, error) { return filepath.Abs(name) }

// Replace implements Files.
func (LocalFiles) Replace(name string, mode fs.FileMode, write func(io.Writer) error) error {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return writeInPlace(name, write)
	}
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target // a link stays a link
	}
	partial, err := createPartial(filepath.Dir(name), mode)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return &fs.PathError{Op: "write", Path: name, Err: failed.Err} // without the temporary name
	} else if err != nil {
		return err
	}
	defer partial.discard()
	if err := write(partial); err != nil {
		return err
	}
	return partial.replace(name)
}

// writeInPlace is for a device or a pipe, which a rename would destroy.
func writeInPlace(name string, write func(io.Writer) error) error {
	file, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return cmp.Or(write(file), file.Close())
}
