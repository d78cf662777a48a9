package public

import (
	"bytes"
	"io"
	"os"

	"github.com/wftui/wftui/core/publishing/public/geotag"
)

func (f Form) removePositions(body *Body) error {
	file, seekable := body.Reader.(io.ReaderAt)
	head := make([]byte, min(geotag.HeadBytes, body.Size))
	if _, err := io.ReadFull(body, head); err != nil {
		return err
	}
	body.Reader = io.MultiReader(bytes.NewReader(head), body.Reader)
	if !geotag.MayHave(head) && !isZip(head) {
		return nil
	}
	if !seekable { // it comes from a database
		spooled, err := f.spool(body)
		if err != nil {
			return err
		}
		body.Close()
		file, body.Closer = spooled, spooled
	}
	whole := io.NewSectionReader(file, 0, body.Size)
	if !isZip(head) {
		var err error
		body.Reader, err = geotag.Remove(whole)
		return err
	}
	repacked, err := newRepacker(f, body.Size).repack(whole, 1)
	if repacked == nil {
		body.Reader = whole
		return err
	}
	body.Close()
	*body = *repacked
	return nil
}

// newSpool returns a file without a name, which is gone once it is closed.
func (f Form) newSpool() (*os.File, error) {
	file, err := f.Blobs.Spool()
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

// spool copies bytes to a new spool.
func (f Form) spool(stream io.Reader) (*os.File, error) {
	file, err := f.newSpool()
	if err != nil {
		return nil, err
	}
	if _, err := io.Copy(file, stream); err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}
