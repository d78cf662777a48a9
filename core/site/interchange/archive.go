package interchange

import (
	"io"
	"io/fs"
	"strings"

	"github.com/klauspost/compress/zip"

	"github.com/wftui/wftui/core/fault"
)

const encryptedFlag = 0x1

// openArchive checks a zip's directory against the limits, and reads it as a folder.
func openArchive(bytes io.ReaderAt, upload *file, o Options) (*Upload, error) {
	archive, err := zip.NewReader(bytes, upload.size)
	if err != nil {
		return nil, fault.Invalid.New("%s is damaged or cut short: %v", o.Name, err)
	}
	// Declared sizes can be trusted, since reading an entry that yields more fails.
	room := max(freeExpansionBytes, maxExpansion*uint64(upload.size))
	tooLarge := fault.Invalid.New("%s unpacks to more than %d times its size", o.Name, maxExpansion)
	for _, entry := range archive.File {
		if entry.Flags&encryptedFlag != 0 {
			return nil, fault.Invalid.New("%s: the entry %.200q is encrypted; zip it without a password", o.Name, entry.Name)
		}
		if entry.UncompressedSize64 > room {
			return nil, tooLarge
		}
		room -= entry.UncompressedSize64
	}
	top, err := listFolder(o.Name, func(yield func(File) bool) {
		for _, entry := range archive.File {
			if !yield(fileOfEntry(entry, o.OmittedPrefix)) {
				return
			}
		}
	})
	if err != nil {
		return nil, err
	}
	var skipped warnings
	if top.followLinks(&skipped) > room {
		return nil, tooLarge
	}
	return openListed(top, upload, o, skipped)
}

func fileOfEntry(entry *zip.File, omittedPrefix string) File {
	if sum, omitted := strings.CutPrefix(entry.Comment, omittedPrefix); omitted && omittedPrefix != "" && entry.UncompressedSize64 == 0 {
		return File{Name: entry.Name, Sum: sum}
	}
	return File{Name: entry.Name, Size: int64(entry.UncompressedSize64), Open: entry.Open, IsLink: entry.Mode()&fs.ModeSymlink != 0}
}
