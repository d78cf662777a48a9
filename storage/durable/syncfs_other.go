//go:build !linux

package durable

import "errors"

const canSyncFileSystem = false

func syncFileSystem(string) error { return errors.ErrUnsupported }
