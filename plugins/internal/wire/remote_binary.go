package wire

import (
	"bytes"
	"errors"
	"io"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/plugins/contract"
)

// chunkBytes is how much of a binary one message carries.
const chunkBytes = 512 << 10

// readChunk returns fewer than chunkBytes only at the end of source.
func readChunk(source io.Reader) ([]byte, error) {
	return io.ReadAll(io.LimitReader(source, chunkBytes))
}

func (h *remoteHost) StoreBinary(source io.Reader) (content.Binary, error) {
	var handle uint32
	for {
		data, err := readChunk(source)
		if err != nil {
			return content.Binary{}, err
		}
		chunk := &contract.Chunk{Handle: handle, Data: data, Last: len(data) < chunkBytes}
		answer, err := h.ask(&contract.Request{Body: &contract.Request_Write{Write: chunk}})
		if err != nil || chunk.Last {
			return new(decoder).binary(answer.GetBinary()), err
		}
		handle = answer.Handle
	}
}

func (h *remoteHost) OpenBinary(binary content.Binary) (io.ReadCloser, error) {
	answer, err := h.ask(&contract.Request{Body: &contract.Request_Open{Open: encodeBinary(binary)}})
	if err != nil {
		return nil, err
	}
	return &remoteReader{host: h, handle: answer.Handle}, nil
}

type remoteReader struct {
	host   *remoteHost
	handle uint32
	chunk  bytes.Reader
}

func (r *remoteReader) Read(into []byte) (int, error) {
	if n, err := r.chunk.Read(into); !errors.Is(err, io.EOF) {
		return n, err
	}
	answer, err := r.host.ask(&contract.Request{Body: &contract.Request_Read{Read: r.handle}})
	if err != nil {
		return 0, err
	}
	r.chunk.Reset(answer.Data)
	return r.chunk.Read(into)
}

func (r *remoteReader) Close() error {
	_, err := r.host.ask(&contract.Request{Body: &contract.Request_Close{Close: r.handle}})
	return err
}
