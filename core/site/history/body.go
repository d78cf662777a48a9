package history

import (
	"errors"
	"sync"
	"unsafe"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/s2"

	"github.com/wftui/wftui/storage"
)

// A body is stored whole, or as its difference from an earlier one. These bound what reading one costs.
const (
	smallDifference = 256 // bytes, up to which it is taken from the last whole body, so that two reads do
	longestChain    = 16
)

var errNoBase = errors.New("the revision that it is a difference from is missing")

// buffers hold encoded nodes for a moment.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

func (v *Revision) sharesBody() bool { return v.Body.Base != 0 && len(v.Body.Data) == 0 }

func (v *Revision) base(r storage.Reader) *Revision {
	if v.Body.Base >= v.Number { // it is damaged, and might lead in a circle
		return nil
	}
	return revisions.Get(r, Ref{v.Document, v.Body.Base}.key())
}

// asString shares the bytes, which must not change while the string or a part of it is in use.
func asString(bytes []byte) string { return unsafe.String(unsafe.SliceData(bytes), len(bytes)) }

// encoded returns the revision's encoded nodes.
func (v *Revision) encoded(r storage.Reader) (string, error) {
	bytes, err := v.expand(r, nil)
	return asString(bytes), err
}

// expand is encoded into a buffer, whose content it replaces. It makes a new one if that is too small.
func (v *Revision) expand(r storage.Reader, into []byte) ([]byte, error) {
	if v.Body.Base == 0 {
		return decompress(into, v.Body.Data)
	}
	base := v.base(r)
	if base == nil {
		return nil, errNoBase
	}
	if v.sharesBody() {
		return base.expand(r, into)
	}
	before := buffers.Get().(*[]byte)
	defer buffers.Put(before)
	var err error
	if *before, err = base.expand(r, *before); err != nil {
		return nil, err
	}
	difference, err := decompress(nil, v.Body.Data)
	if err != nil {
		return nil, err
	}
	return patch(into, *before, difference, v.Body.Size)
}

// seal fills in Hash and Body.
func (v *Revision) seal(r storage.Reader, previous *Revision) {
	root, buffer := v.root.Load(), buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	*buffer = encode((*buffer)[:0], root)
	body, data := Body{}, *buffer
	if previous != nil {
		body, data = cheapestForm(r, previous, *buffer)
	}
	body.Size, body.Data = len(*buffer), compress(data)
	body.Sum = xxhash.Sum64(*buffer)
	v.Hash, body.HasBinaries = examine(asString(*buffer))
	v.Body = body
}

// cheapestForm chooses what to store of encoded nodes that follow a revision.
func cheapestForm(r storage.Reader, previous *Revision, encoded []byte) (Body, []byte) {
	differenceFrom := func(base *Revision) (Body, []byte) {
		before := buffers.Get().(*[]byte)
		defer buffers.Put(before)
		var err error
		if *before, err = base.expand(r, *before); err != nil { // a damaged revision need not keep the document from being written
			return Body{}, encoded
		}
		return Body{Base: base.Number, Length: base.Body.Length + 1}, diff(*before, encoded)
	}
	whole := previous
	for whole != nil && whole.Body.Base != 0 {
		whole = whole.base(r)
	}
	if whole == nil {
		return Body{}, encoded
	}
	body, data := differenceFrom(whole)
	if len(data) > smallDifference && previous.Body.Length > 0 && previous.Body.Length < longestChain {
		body, data = differenceFrom(previous)
	}
	if len(data) > len(encoded)/2 {
		return Body{}, encoded
	}
	return body, data
}

func compress(data []byte) []byte {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	*buffer = s2.Encode((*buffer)[:cap(*buffer)], data)
	return append([]byte(nil), *buffer...)
}

func decompress(into, data []byte) ([]byte, error) {
	if size, err := s2.DecodedLen(data); err != nil || size > 2*MaxBytes {
		return nil, s2.ErrCorrupt
	}
	return s2.Decode(into[:cap(into)], data)
}
