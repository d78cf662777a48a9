package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// createUnnamed fails on a file system without O_TMPFILE, such as NFS, and where giveName would.
func createUnnamed(dir string, mode fs.FileMode) (*os.File, error) {
	file, err := os.OpenFile(dir, os.O_WRONLY|unix.O_TMPFILE, mode)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(descriptorPath(file)); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

func giveName(file *os.File, name string) error {
	return os.NewSyscallError("link", unix.Linkat(unix.AT_FDCWD, descriptorPath(file), unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW))
}

func descriptorPath(file *os.File) string { return fmt.Sprint("/proc/self/fd/", file.Fd()) }
