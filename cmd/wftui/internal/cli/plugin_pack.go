package cli

import (
	"archive/zip"
	"io"
	"io/fs"

	"github.com/wftui/wftui/core/fault"
)

// openPlugin reads a file as it is, and the folder of a script plugin as a zip.
func (s *session) openPlugin(name string) (io.ReadCloser, error) {
	if !s.isFolder(name) {
		return s.open(name)
	}
	folder, err := s.env.Files.OpenFolder(name)
	if err != nil {
		return nil, err
	}
	if _, err := folder.Stat("plugin.yaml"); err != nil {
		_ = folder.Close() // it was only looked at
		return nil, fault.Invalid.New("the folder %s has no plugin.yaml; for a plugin in Go, give the file that `go build` makes", name)
	}
	zipped, into := io.Pipe()
	go func() {
		defer folder.Close()
		into.CloseWithError(zipPlugin(folder.FS(), into))
	}()
	return zipped, nil
}

// zipPlugin leaves out times and Python's caches, so that the same files always have the same checksum.
func zipPlugin(folder fs.FS, into io.Writer) error {
	archive := zip.NewWriter(into)
	err := walkFolder(folder, func(name string, entry fs.DirEntry) error {
		if entry.IsDir() {
			_, notVirtualEnv := fs.Stat(folder, name+"/pyvenv.cfg") // which works only where it was made
			if entry.Name() == "__pycache__" || notVirtualEnv == nil {
				return fs.SkipDir
			}
			return nil
		}
		info, err := fs.Stat(folder, name) // follows a link
		if err != nil || !info.Mode().IsRegular() {
			return fault.Invalid.New("%s is neither a file nor a link to a file inside the plugin's folder; copy what it stands for there", name)
		}
		header := &zip.FileHeader{Name: name, Method: zip.Deflate}
		header.SetMode(0o644 | info.Mode()&0o100)
		return zipFile(archive, folder, header)
	})
	if err != nil {
		return err
	}
	return archive.Close()
}
