package cli

import (
	"archive/zip"
	"io"
	"os"
	"strings"

	"github.com/wftui/wftui/core/fault"
)

func (s *session) openPlugin(name string) (io.ReadCloser, error) {
	if s.isFolder(name) {
		return OpenPlugin(s.env.Files, name)
	}
	return s.open(name)
}

// OpenPlugin reads a file as it is, and the folder of a script plugin as a zip.
func OpenPlugin(files Files, name string) (io.ReadCloser, error) {
	if info, err := files.Stat(name); err != nil || !info.IsDir() {
		return files.Open(name)
	}
	folder, err := files.OpenFolder(name)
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
		into.CloseWithError(zipPlugin(folder, into))
	}()
	return zipped, nil
}

// zipPlugin leaves out times and Python's caches, so that the same files always have the same checksum.
func zipPlugin(folder *os.Root, into io.Writer) error {
	isCache := func(name string) bool {
		_, notVirtualEnv := folder.Stat(name + "pyvenv.cfg") // which works only where it was made
		return strings.HasSuffix("/"+name, "/__pycache__/") || notVirtualEnv == nil
	}
	scan, err := scanFolder(folder, isCache, func(string) (string, error) { return "", nil })
	if err != nil {
		return err
	}
	if len(scan.others) > 0 {
		return fault.Invalid.New("%s is neither a file nor a link to a file inside the plugin's folder; copy what it stands for there", scan.others[0])
	}
	archive := zip.NewWriter(into)
	for _, file := range scan.files {
		info, err := folder.Stat(file.name)
		if err != nil {
			return err
		}
		if info.IsDir() {
			continue
		}
		header := &zip.FileHeader{Name: file.name, Method: zip.Deflate}
		header.SetMode(0o644 | info.Mode()&0o100)
		if err := scan.zipFile(archive, header); err != nil {
			return err
		}
	}
	return archive.Close()
}
