package cli

import (
	"archive/zip"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sync/errgroup"
)

// folderScan is all that is below a folder, but for version control's own folders and for workspaces,
// which hold no content.
type folderScan struct {
	files  []scannedFile // in order of name
	others []string      // entries that are neither a file nor a link to a file inside the folder

	root  *os.Root
	skips func(folder string) bool
	mark  func(path string) (string, error)
	group errgroup.Group
	lock  sync.Mutex
}

// scannedFile is a file, or an empty folder, whose name ends in a slash.
type scannedFile struct{ name, mark string }

// scanFolder lists a folder on all cores. skips, which may be nil, is given the name of each folder
// below it, and mark the path of each file.
func scanFolder(root *os.Root, skips func(folder string) bool, mark func(path string) (string, error)) (*folderScan, error) {
	s := &folderScan{root: root, skips: skips, mark: mark}
	s.group.SetLimit(runtime.GOMAXPROCS(0))
	s.group.Go(func() error { return s.folder("") })
	err := s.group.Wait()
	slices.SortFunc(s.files, func(a, b scannedFile) int { return strings.Compare(a.name, b.name) })
	slices.Sort(s.others)
	return s, err
}

// path goes around the root, which would open each folder on the way again for every file. Only a
// symbolic link can lead out of it, and file checks those.
func (s *folderScan) path(name string) string { return filepath.Join(s.root.Name(), name) }

func (s *folderScan) folder(name string) error {
	entries, err := os.ReadDir(s.path(name))
	if err != nil || name != "" && s.isWorkspace(name, entries) {
		return err
	}
	if len(entries) == 0 && name != "" {
		s.add(scannedFile{name: name})
	}
	for _, entry := range entries {
		below := func() error { return s.folder(name + entry.Name() + "/") }
		switch {
		case !entry.IsDir():
			err = s.file(name+entry.Name(), entry.Type())
		case entry.Name() == ".git" || entry.Name() == ".svn" || s.skips != nil && s.skips(name+entry.Name()+"/"):
		case !s.group.TryGo(below):
			err = below()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isWorkspace spells the lock's name itself, since a front end does not import package workspace.
func (s *folderScan) isWorkspace(name string, entries []fs.DirEntry) bool {
	if !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == "run" }) {
		return false
	}
	_, err := s.root.Stat(name + "run/owner.lock")
	return err == nil
}

func (s *folderScan) file(name string, mode fs.FileMode) error {
	if mode == fs.ModeSymlink {
		if target, err := s.root.Stat(name); err == nil {
			mode = target.Mode()
		}
	}
	if !mode.IsRegular() {
		s.lock.Lock()
		defer s.lock.Unlock()
		s.others = append(s.others, name)
		return nil
	}
	mark, err := s.mark(s.path(name))
	s.add(scannedFile{name, mark})
	return err
}

func (s *folderScan) add(file scannedFile) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.files = append(s.files, file)
}

// zipFile adds the file that a header names.
func (s *folderScan) zipFile(archive *zip.Writer, header *zip.FileHeader) error {
	entry, err := archive.CreateHeader(header)
	if err != nil {
		return err
	}
	return copyFile(entry, s.path(header.Name))
}

var copyBuffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

func copyFile(into io.Writer, path string) error {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // which spares four system calls for each file
	if err != nil {
		return err
	}
	defer file.Close()
	buffer := copyBuffers.Get().(*[64 << 10]byte)
	defer copyBuffers.Put(buffer)
	_, err = io.CopyBuffer(into, struct{ io.Reader }{file}, buffer[:]) // a File would bring a new buffer of its own
	return err
}
