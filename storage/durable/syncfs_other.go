//go:build !linux

package durable

import (
	"errors"
	"os"
)

const canSyncFileSystem = false

func syncFileSystem(string) error { return errors.ErrUnsupported }

func beginWriting(*os.File) {}
