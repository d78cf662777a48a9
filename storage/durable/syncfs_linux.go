package durable

import (
	"os"

	"golang.org/x/sys/unix"
)

const canSyncFileSystem = true

func syncFileSystem(dir string) error {
	d, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer d.Close()
	return os.NewSyscallError("syncfs", unix.Syncfs(int(d.Fd())))
}

// beginWriting only saves time, so it has no error. The sync that follows reports any.
func beginWriting(file *os.File) {
	_ = unix.SyncFileRange(int(file.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE)
}
