package wire

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/contract"
	"github.com/wftui/wftui/plugins/internal/batch"
)

// maxHandles keeps a part that forgets to close from using up the server's file descriptors.
const maxHandles = 64

// binaries are the streams that one call has open.
//
// What a part writes is spooled to a file and stored after its last chunk. The Host serves one
// request at a time, and the part may well be reading another binary between two chunks.
type binaries struct {
	spool      string
	lastHandle uint32
	streams    map[uint32]io.ReadCloser
	spools     map[uint32]*os.File
}

func (b *binaries) add(open func() (io.ReadCloser, error)) (uint32, error) {
	if len(b.streams) >= maxHandles {
		return 0, step.Permanent(fmt.Errorf("%d binaries are open at once; close each when done", maxHandles))
	}
	stream, err := open()
	if err != nil {
		return 0, err
	}
	if b.streams == nil {
		b.streams, b.spools = map[uint32]io.ReadCloser{}, map[uint32]*os.File{}
	}
	b.lastHandle++
	b.streams[b.lastHandle] = stream
	return b.lastHandle, nil
}

func (b *binaries) open(host step.Host, binary content.Binary) (uint32, error) {
	return b.add(func() (io.ReadCloser, error) { return host.OpenBinary(binary) })
}

func (b *binaries) read(handle uint32) ([]byte, error) {
	stream := b.streams[handle]
	if stream == nil {
		return nil, step.Permanent(os.ErrClosed)
	}
	return batch.ReadChunk(stream)
}

func (b *binaries) write(host step.Host, chunk *contract.Chunk) (_ *contract.Answer, err error) {
	handle := chunk.Handle
	if handle == 0 && chunk.Last {
		return store(host, bytes.NewReader(chunk.Data))
	}
	if handle == 0 {
		if handle, err = b.newSpool(); err != nil {
			return nil, err
		}
	}
	file := b.spools[handle]
	if file == nil {
		return nil, step.Permanent(os.ErrClosed)
	}
	if _, err := file.Write(chunk.Data); err != nil || !chunk.Last {
		return &contract.Answer{Handle: handle}, err
	}
	defer b.close(handle)
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	return store(host, file)
}

func store(host step.Host, source io.Reader) (*contract.Answer, error) {
	binary, err := host.StoreBinary(source)
	return &contract.Answer{Binary: encodeBinary(binary)}, err
}

func (b *binaries) newSpool() (uint32, error) {
	var file *os.File
	handle, err := b.add(func() (_ io.ReadCloser, err error) {
		file, err = os.CreateTemp(b.spool, "spool")
		return file, err
	})
	if err != nil {
		return 0, err
	}
	b.spools[handle] = file
	return handle, os.Remove(file.Name()) // without a name, it is gone even after a crash
}

func (b *binaries) close(handle uint32) {
	if stream := b.streams[handle]; stream != nil {
		_ = stream.Close() // it was only read, or is not wanted any more
	}
	delete(b.streams, handle)
	delete(b.spools, handle)
}

func (b *binaries) closeAll() {
	for handle := range b.streams {
		b.close(handle)
	}
}
