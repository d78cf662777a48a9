package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"unicode/utf8"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
)

// standardStream is the FILE that means standard input or output.
const standardStream = "-"

// maxTextFile is the most that readText takes, in bytes.
const maxTextFile = 64 << 20

// files returns the local files, or says that a remote user cannot name this one.
func (s *session) files(name string) (Files, error) {
	if s.env.Files == nil {
		return nil, fault.Denied.New("cannot use the file %q over SSH; pass - and redirect the command's input or output", name)
	}
	return s.env.Files, nil
}

// open opens a FILE argument.
func (s *session) open(name string) (io.ReadCloser, error) {
	if name == standardStream {
		s.typing = s.env.Interactive
		return io.NopCloser(s.env.Stdin), nil
	}
	files, err := s.files(name)
	if err != nil {
		return nil, err
	}
	if s.isFolder(name) {
		return nil, fault.Invalid.New("%s is a folder, not a file", name)
	}
	return files.Open(name)
}

func (s *session) isFolder(name string) bool {
	if name == standardStream || s.env.Files == nil {
		return false
	}
	info, err := s.env.Files.Stat(name)
	return err == nil && info.IsDir()
}

// fileLabel names a FILE argument in a message.
func fileLabel(name string) string {
	if name == standardStream {
		return "standard input"
	}
	return name
}

// readText reads a FILE argument as UTF-8. Other bytes are refused here, since a request would
// carry them as U+FFFD.
func (s *session) readText(name string) (string, error) {
	file, err := s.open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return decodeText(file, name)
}

// decodeText is readText for a file that is open.
func decodeText(file io.Reader, name string) (string, error) {
	content, err := io.ReadAll(io.LimitReader(text.Decode(file), maxTextFile+1))
	if err != nil {
		return "", fmt.Errorf("reading %s: %w", fileLabel(name), err)
	}
	if len(content) > maxTextFile {
		return "", fault.Invalid.New("%s is larger than %d MiB", fileLabel(name), maxTextFile>>20)
	}
	number := 0
	for line := range bytes.Lines(content) {
		if number++; !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return "", fault.Invalid.New("%s:%d: this line is not UTF-8 text; save the file as UTF-8", fileLabel(name), number)
		}
	}
	return string(content), nil
}

func isStandardOutput(name string) bool { return name == "" || name == standardStream }

// save writes to a FILE argument, whole or not at all.
func (s *session) save(name string, mode fs.FileMode, write func(io.Writer) error) error {
	if isStandardOutput(name) {
		return s.pour(write)
	}
	files, err := s.files(name)
	if err != nil {
		return err
	}
	return files.Replace(name, mode, write)
}

// pour writes a document to standard output: byte for byte, unless that is a terminal.
func (s *session) pour(write func(io.Writer) error) error {
	if !s.env.Terminal {
		return write(s.out)
	}
	safe := transform.NewWriter(s.out, transform.Chain(
		runes.Remove(runes.Predicate(func(r rune) bool { return r == '\r' })),
		runes.Map(printable)))
	return cmp.Or(write(safe), safe.Close())
}

// printable is text.Printable for one character.
func printable(r rune) rune {
	shown, _ := utf8.DecodeRuneInString(text.Printable(string(r)))
	return shown
}
