package interchange

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"mime"
	"net/http"
	"path"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/storage/blob"
)

// file is an uploaded file, or one in an uploaded folder. One goroutine uses it at a time.
type file struct {
	folder  *folder // nil for the upload itself
	name    string
	size    int64
	measure func() (int64, error)         // nil once size is known
	sum     string                        // names its bytes; "" until they have been read
	source  func() (io.ReadCloser, error) // nil if the upload has only its sum

	isExecutable *bool // nil if that is not known
}

// errOmitted is the failure to open a file whose bytes the upload left out.
var errOmitted = fault.Invalid.New("the upload has only the sum of a file whose bytes are needed")

// path names the file as the user would look for it.
func (f *file) path() string {
	if f.folder == nil {
		return f.name
	}
	return f.folder.path + f.name
}

// relative names the file from the top of the upload.
func (f *file) relative() string {
	if f.folder == nil {
		return path.Base(f.name)
	}
	return f.folder.relative() + f.name
}

func (f *file) invalid(cause error) error { return fault.Invalid.New("%s: %v", f.path(), cause) }

func (f *file) invalidAt(line int, cause error) error {
	return fault.Invalid.New("%s:%d: %v", f.path(), line, cause)
}

// findSize comes before any use of size in a site, whose files may be listed without theirs.
func (f *file) findSize() (err error) {
	if f.measure != nil {
		f.size, err = f.measure()
		f.measure = nil
	}
	return err
}

// read hands the file's bytes to use.
func (f *file) read(use func(io.Reader) error) error {
	if f.source == nil {
		return errOmitted
	}
	opened, err := f.source()
	if err != nil {
		return f.invalid(err)
	}
	defer opened.Close()
	return use(blamingReader{opened, f})
}

// readAll returns the bytes in buffer, which it grows if it must. There is room for one more.
func (f *file) readAll(buffer []byte) ([]byte, error) {
	if int64(cap(buffer)) <= f.size {
		buffer = make([]byte, f.size+1)
	}
	err := f.read(func(bytes io.Reader) error {
		n, err := io.ReadFull(bytes, buffer[:f.size+1]) // reading to the end has a zip check its checksum
		if buffer = buffer[:n]; errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil
		}
		return cmp.Or(err, f.invalid(errors.New("it is longer than its stated size")))
	})
	if err == nil && f.sum == "" {
		f.sum = sumOf(buffer)
	}
	return buffer, err
}

func sumOf(bytes []byte) string {
	sum := sha256.Sum256(bytes)
	return hex.EncodeToString(sum[:])
}

// findSum reads the file unless its sum is known.
func (f *file) findSum() (string, error) {
	if f.sum != "" {
		return f.sum, nil
	}
	err := f.read(func(bytes io.Reader) error {
		measured, err := blob.Measure(bytes)
		if err == nil {
			f.sum = measured.Hash
		}
		return err
	})
	return f.sum, err
}

// head returns enough of the file's start, as UTF-8, to tell its format even after a long licence notice.
func (f *file) head() (head []byte, err error) {
	err = f.read(func(bytes io.Reader) error {
		head, err = io.ReadAll(io.LimitReader(text.Decode(bytes), 64<<10))
		return err
	})
	return head, err
}

// store puts the bytes in the blob store. The media type follows from name, or else from the bytes.
func (f *file) store(blobs Blobs, name string) (stored content.Binary, mediaType string, err error) {
	err = f.read(func(bytes io.Reader) error {
		buffered := bufio.NewReader(bytes)
		head, err := buffered.Peek(512)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		mediaType, _, _ = strings.Cut(cmp.Or(mime.TypeByExtension(path.Ext(name)), http.DetectContentType(head)), ";")
		stored, err = blobs.Store(buffered)
		return err
	})
	if err == nil && f.sum == "" {
		f.sum = stored.Hash
	}
	return stored, mediaType, err
}

// blamingReader names the file in read errors, to tell a damaged zip from a failing blob store.
type blamingReader struct {
	reader io.Reader
	file   *file
}

func (r blamingReader) Read(p []byte) (int, error) {
	n, err := r.reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = r.file.invalid(err)
	}
	return n, err
}
