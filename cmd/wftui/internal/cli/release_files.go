package cli

import (
	"archive/tar"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
)

func releaseExport(s *session) *cobra.Command {
	return s.command("export RELEASE FILE", "Write a FileVault package that installs exactly a release", "wftui release export spring spring.zip",
		func(args []string) error {
			return s.save(args[1], 0o666, func(w io.Writer) error {
				return api.ExportRelease.Download(s.ctx, s, api.ReleaseRequest{Name: args[0]}, w)
			})
		})
}

func releasePreview(s *session) *cobra.Command {
	return s.command("preview RELEASE DIR", "Write the site as a release would leave it; with -, as a tar archive", `
		wftui release preview spring preview
		wftui release preview spring - | tar -x -C preview`,
		func(args []string) error {
			download := func(w io.Writer) error {
				return api.PreviewRelease.Download(s.ctx, s, api.ReleaseRequest{Name: args[0]}, w)
			}
			if args[1] == standardStream {
				return s.pour(download)
			}
			count, err := s.downloadFolder(args[1], download)
			if err != nil {
				return err
			}
			written := struct {
				Dir   string `json:"dir"`
				Files int    `json:"files"`
			}{args[1], count}
			if s.JSON {
				return show(s, written, nil)
			}
			s.say("Wrote %s to %s.", text.Count(count, "file"), args[1])
			return nil
		})
}

// downloadFolder unpacks a tar archive into a folder that is empty or new, and returns how many files it had.
func (s *session) downloadFolder(dir string, download func(io.Writer) error) (count int, err error) {
	files, err := s.files(dir)
	if err != nil {
		return 0, err
	}
	if err := files.MakeFolder(dir); err != nil {
		return 0, err
	}
	folder, err := files.OpenFolder(dir)
	if err != nil {
		return 0, err
	}
	defer folder.Close()
	if present, err := fs.ReadDir(folder.FS(), "."); err != nil || len(present) > 0 {
		return 0, cmp.Or(err, fault.Conflict.New("%s is not empty; name a new folder, so that no other file passes for a part of the site", dir))
	}
	from, to := io.Pipe()
	unpacked := make(chan error, 1)
	go func() {
		var err error
		count, err = unpack(tar.NewReader(from), folder)
		if err == nil {
			_, err = io.Copy(io.Discard, from) // the archive's padding
		}
		from.CloseWithError(err)
		unpacked <- err
	}()
	err = download(to)
	to.CloseWithError(err)
	err = cmp.Or(<-unpacked, err)
	return count, err
}

func unpack(archive *tar.Reader, into *os.Root) (count int, err error) {
	for ; ; count++ {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return count, nil
		} else if err != nil {
			return count, err
		}
		if err := into.MkdirAll(filepath.Dir(header.Name), 0o755); err != nil {
			return count, err
		}
		file, err := into.Create(header.Name)
		if err != nil {
			return count, err
		}
		_, err = io.Copy(file, archive)
		if err = cmp.Or(err, file.Close()); err != nil {
			return count, err
		}
	}
}
