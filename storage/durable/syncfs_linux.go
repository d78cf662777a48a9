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
