package script

import (
	"archive/zip"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
)

// Limits on what a script plugin unpacks to.
const (
	maxFiles = 100_000
	maxBytes = 1 << 30
)

// IsArchive reports whether a file begins as a zip does.
func IsArchive(file io.ReaderAt) bool {
	var magic [2]byte
	_, _ = file.ReadAt(magic[:], 0) // a shorter file is none
	return string(magic[:]) == "PK"
}

// Unpack makes dir hold the plugin in a zip, and returns its manifest. Files that are there already
// and unchanged are left alone, so it may be called before every start.
func Unpack(archive, dir string) (Manifest, error) {
	zipped, err := zip.OpenReader(archive)
	if err != nil {
		return Manifest{}, fmt.Errorf("it is not a whole zip file: %w", err)
	}
	defer zipped.Close()
	files, err := filesOf(zipped.File)
	if err != nil {
		return Manifest{}, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return Manifest{}, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return Manifest{}, err
	}
	defer root.Close()
	for name, file := range files {
		if isIntact(root, name, file) {
			continue
		}
		if err := extract(root, name, file); err != nil {
			return Manifest{}, fmt.Errorf("%s cannot be unpacked: %w", name, err)
		}
	}
	return ReadManifest(root.FS())
}

// filesOf names the files from the manifest's folder, since people zip a folder as often as its content.
func filesOf(entries []*zip.File) (map[string]*zip.File, error) {
	if len(entries) > maxFiles {
		return nil, fmt.Errorf("it holds more than %d files", maxFiles)
	}
	nameOf := func(entry *zip.File) string { return path.Clean(strings.ReplaceAll(entry.Name, `\`, "/")) }
	var manifest string
	for _, entry := range entries {
		name := nameOf(entry)
		if path.Base(name) == ManifestName && strings.Count(name, "/") <= 1 && manifest != ManifestName {
			manifest = name
		}
	}
	if manifest == "" {
		return nil, fmt.Errorf("it has no %s", ManifestName)
	}
	files, room := map[string]*zip.File{}, uint64(maxBytes)
	for _, entry := range entries {
		name, inside := strings.CutPrefix(nameOf(entry), strings.TrimSuffix(manifest, ManifestName))
		switch {
		case !fs.ValidPath(nameOf(entry)):
			return nil, fmt.Errorf("its file %.200q lies outside its folder", entry.Name)
		case !inside || !entry.Mode().IsRegular() || strings.HasSuffix(entry.Name, `\`):
		case entry.UncompressedSize64 > room:
			return nil, fmt.Errorf("it unpacks to more than %d GiB", maxBytes>>30)
		default:
			files[name], room = entry, room-entry.UncompressedSize64
		}
	}
	return files, nil
}

func isIntact(root *os.Root, name string, entry *zip.File) bool {
	file, err := root.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	sum := crc32.NewIEEE()
	size, err := io.Copy(sum, file)
	return err == nil && uint64(size) == entry.UncompressedSize64 && sum.Sum32() == entry.CRC32
}

// extract needs no sync: what a crash loses is extracted again at the next start.
func extract(root *os.Root, name string, entry *zip.File) error {
	source, err := entry.Open()
	if err != nil {
		return err
	}
	defer source.Close()
	if err := root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600|entry.Mode()&0o100)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, source)
	return errors.Join(err, file.Close())
}
