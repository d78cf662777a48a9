package cli

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
)

// configReader collects the files of a configuration.
type configReader struct {
	files api.ConfigFiles
	size  int
}

// add reads a file if it is part of a configuration. Of any other YAML file at the top it keeps only the name,
// which may be misspelt.
func (r *configReader) add(name string, open func() (io.ReadCloser, error)) error {
	place, hidden := api.ConfigPlaceOf(name), strings.Contains("/"+name, "/.")
	if place == "" || hidden {
		if place != "" || !strings.Contains(name, "/") && isYAML(name) {
			r.files[name] = ""
		}
		return nil
	}
	file, err := open()
	if err != nil {
		return err
	}
	defer file.Close()
	if r.files[name], err = decodeText(file, name); err != nil {
		return err
	}
	r.size += len(r.files[name])
	if r.size > api.MaxConfigBytes {
		return fault.Invalid.New("the configuration is larger than %d MiB", api.MaxConfigBytes>>20)
	}
	return nil
}

func isYAML(name string) bool { return path.Ext(name) == ".yaml" || path.Ext(name) == ".yml" }

// readConfig reads a DIR argument: a folder, or - for a tar archive of one.
func (s *session) readConfig(name string) (api.ConfigFiles, error) {
	r := &configReader{files: api.ConfigFiles{}}
	if name == standardStream {
		return r.files, r.readArchive(s.env.Stdin)
	}
	root, err := s.openConfigFolder(name)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return r.files, r.readFolder(root.FS())
}

func (s *session) openConfigFolder(name string) (*os.Root, error) {
	if s.env.Files == nil {
		return nil, fault.Denied.New("cannot use the folder %q over SSH; pass -, and send or receive a tar archive of it", name)
	}
	return s.env.Files.OpenFolder(name)
}

func (r *configReader) readFolder(folder fs.FS) error {
	return fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case !entry.IsDir() && api.ConfigPlaceOf(name+"/") == name+"/":
			return fault.Invalid.New("%s must be a folder, and not a file or a link", name)
		case !entry.IsDir():
			return r.add(name, func() (io.ReadCloser, error) { return folder.Open(name) })
		case api.ConfigPlaceOf(name+"/") == "":
			return fs.SkipDir
		}
		r.files[name+"/"] = ""
		return nil
	})
}

// tarEndBytes is how many zeros end an archive. Package tar accepts one that breaks off between two files,
// and pruning by that would remove the rest.
const tarEndBytes = 1024

// trailingZeros counts the zeros at the end of what is written to it.
type trailingZeros int

func (z *trailingZeros) Write(p []byte) (int, error) {
	zeros := len(p) - len(bytes.TrimRight(p, "\x00"))
	if zeros < len(p) {
		*z = 0
	}
	*z += trailingZeros(zeros)
	return len(p), nil
}

// readArchive takes the configuration from the archive's top, so "tar -C DIR ." makes the right one.
func (r *configReader) readArchive(stream io.Reader) error {
	var end trailingZeros
	archive := tar.NewReader(io.TeeReader(stream, &end))
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) && end >= tarEndBytes {
			break
		} else if err != nil {
			return fault.Invalid.New("standard input is not a whole, uncompressed tar archive (%v); make one with: tar -c -C DIR .", err)
		}
		name := path.Clean(header.Name)
		switch {
		case header.Typeflag == tar.TypeReg:
			err = r.add(name, func() (io.ReadCloser, error) { return io.NopCloser(archive), nil })
		case api.ConfigPlaceOf(name) == "" && api.ConfigPlaceOf(name+"/") == "":
		case header.Typeflag == tar.TypeDir:
			r.files[name+"/"] = ""
		default:
			err = fault.Invalid.New("%s is a link or a special file; have tar follow links, with -h", name)
		}
		if err != nil {
			return err
		}
	}
	if len(r.files) == 0 {
		return fault.Invalid.New("the archive has no configuration at its top; make it with: tar -c -C DIR .")
	}
	return nil
}

func writeConfigArchive(into io.Writer, files api.ConfigFiles) error {
	archive, now := tar.NewWriter(into), time.Now().Truncate(time.Second)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(files[name])), ModTime: now}); err != nil {
			return err
		}
		if _, err := io.WriteString(archive, files[name]); err != nil {
			return err
		}
	}
	return archive.Close()
}

// writeConfigFolder makes a folder's configuration the given one. It asks before deleting the files of things that
// the workspace does not have, and touches nothing else that is there.
func (s *session) writeConfigFolder(dir string, files api.ConfigFiles) error {
	if s.env.Files != nil {
		if err := s.env.Files.MakeFolder(dir); err != nil {
			return err
		}
	}
	root, err := s.openConfigFolder(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	present := &configReader{files: api.ConfigFiles{}}
	if err := present.readFolder(root.FS()); err != nil {
		return err
	}
	stale := slices.DeleteFunc(slices.Sorted(maps.Keys(present.files)), func(name string) bool {
		_, exported := files[name]
		return exported || !describesSomething(name)
	})
	if len(stale) > 0 {
		if err := s.confirm("delete %s that the workspace has nothing for: %.500s", text.Count(len(stale), "file"), commas(stale)); err != nil {
			return err
		}
	}
	for _, name := range stale {
		if err := root.Remove(name); err != nil {
			return err
		}
	}
	for name, content := range files {
		if err := s.writeConfigFile(root, name, content); err != nil {
			return fmt.Errorf("writing %s: %w", name, err)
		}
	}
	return nil
}

// describesSomething tells the files that applying reads from a README or an editor's backup beside them.
func describesSomething(name string) bool {
	place := api.ConfigPlaceOf(name)
	if place == "" || strings.Contains("/"+name, "/.") {
		return false
	}
	return isYAML(name) || place == api.ConfigTemplates && slices.Contains([]string{".subject", ".txt", ".html"}, path.Ext(name))
}

func (s *session) writeConfigFile(root *os.Root, name, content string) error {
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil { // which also refuses a name that leads out
		return err
	}
	return s.env.Files.Replace(filepath.Join(root.Name(), name), 0o666, func(into io.Writer) error {
		_, err := io.WriteString(into, content)
		return err
	})
}
