package batch

import (
	"io"
	"strings"
)

// Window is how much may be under way before gRPC waits for the reader. Fixing it also spares the
// pings that gRPC would size it with.
const Window = 4 << 20

// ChunkBytes is how much of a binary one message carries.
const ChunkBytes = 512 << 10

// ReadChunk returns fewer than ChunkBytes only at the end of source.
func ReadChunk(source io.Reader) ([]byte, error) {
	return io.ReadAll(io.LimitReader(source, ChunkBytes))
}

// Remark makes text for people fit to send and to keep: UTF-8, and of bounded length.
func Remark(s string) string {
	const longest = 4 << 10
	if len(s) > longest {
		s = s[:longest] + "…"
	}
	return strings.ToValidUTF8(s, "\uFFFD")
}

// Each converts the items of a list. An empty list gives nil.
func Each[From, To any](list []From, convert func(From) To) []To {
	if len(list) == 0 {
		return nil
	}
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}
