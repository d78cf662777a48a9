package interchange

import (
	"io"

	"github.com/klauspost/compress/zip"

	"github.com/wftui/wftui/core/site/content"
)

// zipEntry is a text that is compressed already, or a binary that is streamed when its turn comes.
type zipEntry struct {
	name     string
	binary   *content.Binary
	deflated []byte
	size     int
	checksum uint32
}

const (
	// firstZipDate is 1 January 1980. It dates every entry, so that equal trees give equal zips.
	firstZipDate = 1<<5 | 1
	utf8NameFlag = 0x800
	zipVersion   = 20 // the first with Deflate
)

func (e zipEntry) writeTo(archive *zip.Writer, blobs Blobs) error {
	header := &zip.FileHeader{Name: e.name, Method: zip.Deflate, Flags: utf8NameFlag, ModifiedDate: firstZipDate, CreatorVersion: zipVersion, ReaderVersion: zipVersion}
	if e.binary == nil {
		header.CRC32, header.CompressedSize64, header.UncompressedSize64 = e.checksum, uint64(len(e.deflated)), uint64(e.size)
		w, err := archive.CreateRaw(header)
		if err == nil {
			_, err = w.Write(e.deflated)
		}
		return err
	}
	bytes, err := blobs.Open(*e.binary)
	if err != nil {
		return err
	}
	defer bytes.Close()
	w, err := archive.CreateHeader(header)
	if err == nil {
		_, err = io.Copy(w, bytes)
	}
	return err
}
