// Package backup writes a workspace as one archive, and loads one into an empty workspace. It knows
// tables and binaries, and nothing of the store that keeps them.
//
// A backup is a tar archive compressed with Zstandard. Its members are, in this order:
//
//	backup.json                   the Header
//	records/TABLE/NUMBER.msgpack  a run of a table's records
//	binaries/SHA256               a binary that a record refers to
//	files/NAME                    one of the workspace's Files
//	SHA256SUMS                    the checksums of all the others, as sha256sum writes them
package backup

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/klauspost/compress/zstd"
)

const (
	headerName  = "backup.json"
	recordsDir  = "records"
	binariesDir = "binaries"
	filesDir    = "files"
	sumsName    = "SHA256SUMS"
)

// Header says what a backup is of.
type Header struct {
	Format int       `json:"format"` // see storage.Format
	Taken  time.Time `json:"taken"`
}

// checksums is the text of the last member.
type checksums struct{ bytes.Buffer }

func (c *checksums) add(name string, sum []byte) { fmt.Fprintf(c, "%x  %s\n", sum, name) }

type archiveWriter struct {
	compressor *zstd.Encoder
	members    *tar.Writer
	sums       checksums
	taken      time.Time
}

func newArchive(to io.Writer, taken time.Time) (*archiveWriter, error) {
	compressor, err := zstd.NewWriter(to, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
	return &archiveWriter{compressor: compressor, members: tar.NewWriter(compressor), taken: taken}, err
}

// add returns the member's checksum.
func (a *archiveWriter) add(name string, size int64, content io.Reader) ([]byte, error) {
	if err := a.members.WriteHeader(&tar.Header{Name: name, Size: size, Mode: 0o600, ModTime: a.taken}); err != nil {
		return nil, err
	}
	hash := sha256.New()
	if _, err := io.CopyN(io.MultiWriter(a.members, hash), content, size); err != nil {
		return nil, fmt.Errorf("copy %s: %w", name, err)
	}
	a.sums.add(name, hash.Sum(nil))
	return hash.Sum(nil), nil
}

func (a *archiveWriter) addBytes(name string, content []byte) error {
	_, err := a.add(name, int64(len(content)), bytes.NewReader(content))
	return err
}

func (a *archiveWriter) finish() error {
	if err := a.addBytes(sumsName, a.sums.Bytes()); err != nil {
		return err
	}
	return errors.Join(a.members.Close(), a.compressor.Close())
}

// readArchive visits the members before the checksums, and fails unless it finds those and they match.
func readArchive(from io.Reader, visit func(name string, content io.Reader) error) error {
	const maxWindow = 128 << 20 // which the zstd program needs no flag for
	decompressor, err := zstd.NewReader(from, zstd.WithDecoderMaxWindow(maxWindow))
	if err != nil {
		return err
	}
	defer decompressor.Close()
	var sums checksums
	for members := tar.NewReader(decompressor); ; {
		member, err := members.Next()
		switch {
		case errors.Is(err, io.EOF):
			return io.ErrUnexpectedEOF
		case err != nil:
			return err
		case member.Name == sumsName:
			if err := sums.compare(members); err != nil {
				return err
			}
			return expectEnd(members, decompressor)
		}
		hash := sha256.New()
		if err := visit(member.Name, io.TeeReader(members, hash)); err != nil {
			return err
		}
		if _, err := io.Copy(hash, members); err != nil {
			return err
		}
		sums.add(member.Name, hash.Sum(nil))
	}
}

func (c *checksums) compare(listed io.Reader) error {
	rest, err := io.ReadAll(io.LimitReader(listed, int64(c.Len())+1))
	if err != nil {
		return err
	}
	for line := range bytes.Lines(c.Bytes()) {
		var same bool
		if rest, same = bytes.CutPrefix(rest, line); !same {
			_, name, _ := bytes.Cut(bytes.TrimSpace(line), []byte("  "))
			return fmt.Errorf("%.200s does not match its line in %s", name, sumsName)
		}
	}
	if len(rest) > 0 {
		return fmt.Errorf("it lacks a member that %s lists", sumsName)
	}
	return nil
}

// expectEnd reads on to where the decompressor compares its own checksum.
func expectEnd(members *tar.Reader, decompressor io.Reader) error {
	if _, err := members.Next(); err == nil {
		return fmt.Errorf("it goes on after %s", sumsName)
	} else if !errors.Is(err, io.EOF) {
		return err
	}
	_, err := io.Copy(io.Discard, decompressor)
	return err
}
