package public

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/wftui/wftui/core/publishing/public/geotag"
)

// Limits on a zip, whose pictures and inner zips are unpacked to be looked at.
const (
	maxZipDepth        = 8
	maxExpansion       = 20
	freeExpansionBytes = 256 << 20
)

var errZipTooLarge = fmt.Errorf("the zip is nested deeper than %d levels, or its pictures unpack to more than %d times its size, so their positions cannot be removed", maxZipDepth, maxExpansion)

func isZip(head []byte) bool { return bytes.HasPrefix(head, []byte("PK\x03\x04")) }

// repacker takes the positions out of the pictures in a zip, such as an Office file.
type repacker struct {
	form Form
	room uint64 // how many more bytes may be unpacked
}

func newRepacker(form Form, size int64) *repacker {
	return &repacker{form: form, room: max(freeExpansionBytes, maxExpansion*uint64(size))}
}

// repack returns nil for a zip without positions, which so stays byte for byte, and for a file that only starts like one.
func (r *repacker) repack(file *io.SectionReader, depth int) (*Body, error) {
	archive, err := zip.NewReader(file, file.Size())
	switch {
	case errors.Is(err, zip.ErrFormat) || errors.Is(err, io.ErrUnexpectedEOF):
		return nil, nil
	case archive == nil:
		return nil, err
	case depth > maxZipDepth:
		return nil, errZipTooLarge
	}
	for i, entry := range archive.File {
		cleaned, err := r.clean(entry, depth)
		if err != nil {
			return nil, err
		}
		if cleaned != nil {
			defer cleaned.Close()
			return r.rewrite(archive, i, cleaned, depth)
		}
	}
	return nil, nil
}

// rewrite packs a zip anew. It is given the first entry that had a position, and that entry's cleaned bytes.
func (r *repacker) rewrite(archive *zip.Reader, first int, cleaned io.Reader, depth int) (*Body, error) {
	spool, err := r.form.newSpool()
	if err != nil {
		return nil, err
	}
	writer := zip.NewWriter(spool)
	err = writer.SetComment(archive.Comment)
	for i := 0; i < len(archive.File) && err == nil; i++ {
		switch entry := archive.File[i]; {
		case i < first:
			err = writer.Copy(entry)
		case i == first:
			err = pack(writer, entry.FileHeader, cleaned)
		default:
			err = r.write(writer, entry, depth)
		}
	}
	err = cmp.Or(err, writer.Close())
	size, seekErr := spool.Seek(0, io.SeekCurrent)
	if err := cmp.Or(err, seekErr); err != nil {
		spool.Close()
		return nil, err
	}
	return &Body{Reader: io.NewSectionReader(spool, 0, size), Closer: spool, Size: size}, nil
}

func (r *repacker) write(writer *zip.Writer, entry *zip.File, depth int) error {
	cleaned, err := r.clean(entry, depth)
	if err != nil {
		return err
	}
	if cleaned == nil {
		return writer.Copy(entry)
	}
	defer cleaned.Close()
	return pack(writer, entry.FileHeader, cleaned)
}

func pack(writer *zip.Writer, header zip.FileHeader, cleaned io.Reader) error {
	// Extra may hold the former sizes, and some readers take only a deflated entry whose sizes follow it.
	header.Extra, header.Method = nil, zip.Deflate
	packed, err := writer.CreateHeader(&header)
	if err == nil {
		_, err = io.Copy(packed, cleaned)
	}
	return err
}

// clean returns an entry's bytes without positions, or nil if it has none.
func (r *repacker) clean(entry *zip.File, depth int) (*Body, error) {
	spool, head, err := r.unpack(entry)
	if spool == nil {
		return nil, err
	}
	file := io.NewSectionReader(spool, 0, int64(entry.UncompressedSize64))
	if isZip(head) {
		defer spool.Close()
		return r.repack(file, depth+1)
	}
	hasPosition, err := geotag.Has(file)
	var cleaned io.Reader
	if hasPosition {
		cleaned, err = geotag.Remove(file)
	}
	if cleaned == nil {
		spool.Close()
		return nil, err
	}
	return &Body{Reader: cleaned, Closer: spool, Size: file.Size()}, nil
}

// unpack returns nil for an entry that can hold no position, or whose start cannot be read, as when it is encrypted.
func (r *repacker) unpack(entry *zip.File) (_ *os.File, head []byte, _ error) {
	stream, err := entry.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return nil, nil, nil
	} else if err != nil {
		return nil, nil, fmt.Errorf("%.200q in the zip: %w", entry.Name, err)
	}
	defer stream.Close()
	buffered := bufio.NewReader(stream)
	head, _ = buffered.Peek(geotag.HeadBytes)
	head = bytes.Clone(head)
	if !geotag.MayHave(head) && !isZip(head) {
		return nil, nil, nil
	}
	if entry.UncompressedSize64 > r.room { // the stated size can be trusted: package zip refuses more
		return nil, nil, errZipTooLarge
	}
	r.room -= entry.UncompressedSize64
	spool, err := r.form.spool(buffered)
	if err != nil {
		return nil, nil, fmt.Errorf("%.200q in the zip: %w", entry.Name, err)
	}
	return spool, head, nil
}
