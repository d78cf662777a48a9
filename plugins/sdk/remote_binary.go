package sdk

import (
	"bytes"
	"errors"
	"io"

	"github.com/wftui/wftui/plugins/contract"
	"github.com/wftui/wftui/plugins/internal/batch"
)

func (h *remoteHost) StoreBinary(source io.Reader) (Binary, error) {
	var handle uint32
	for {
		data, err := batch.ReadChunk(source)
		if err != nil {
			return Binary{}, err
		}
		chunk := &contract.Chunk{Handle: handle, Data: data, Last: len(data) < batch.ChunkBytes}
		answer, err := h.ask(&contract.Request{Body: &contract.Request_Write{Write: chunk}})
		if err != nil || chunk.Last {
			return Binary{Hash: answer.GetBinary().GetSha256(), Size: answer.GetBinary().GetSize()}, err
		}
		handle = answer.Handle
	}
}

func (h *remoteHost) OpenBinary(binary Binary) (io.ReadCloser, error) {
	answer, err := h.ask(&contract.Request{Body: &contract.Request_Open{Open: &contract.Binary{Sha256: binary.Hash, Size: binary.Size}}})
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
