// Package durable changes files so that a power cut leaves either the old state or the new.
package durable

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Rename syncs a written file and moves it to path, making missing directories with dirMode.
func Rename(file *os.File, path string, dirMode fs.FileMode) error {
	if err := file.Sync(); err != nil {
		return err
	}
	if err := MkdirAll(filepath.Dir(path), dirMode); err != nil {
		return err
	}
	if err := os.Rename(file.Name(), path); err != nil {
		return err
	}
	return syncPath(filepath.Dir(path))
}

// MkdirAll is os.MkdirAll that also syncs the directories that gained an entry.
func MkdirAll(dir string, mode fs.FileMode) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := MkdirAll(filepath.Dir(dir), mode); err != nil {
		return err
	}
	if err := os.Mkdir(dir, mode); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return syncPath(filepath.Dir(dir))
}

func syncPath(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return file.Sync()
}
