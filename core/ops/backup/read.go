package backup

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/storage"
)

// Contents is what a backup holds.
type Contents struct {
	Header
	Records, Binaries int
	Files             []string
}

// members says what to do with each kind of member.
type members struct {
	records func(table storage.AnyTable, run []byte) error
	binary  func(bytes io.Reader) error
	file    func(name string, bytes io.Reader) error
}

// Verify reads a whole backup, and writes nothing. name is what errors call it.
func (w Workspace) Verify(ctx context.Context, from io.Reader, name string) (Contents, error) {
	var records int
	positions := map[storage.AnyTable]storage.Position{}
	contents, err := w.read(ctx, from, members{
		records: func(table storage.AnyTable, run []byte) error {
			next, err := table.Validate(run, positions[table])
			records, positions[table] = records+next.Records-positions[table].Records, next
			return err
		},
		binary: func(io.Reader) error { return nil },
		file:   func(string, io.Reader) error { return nil },
	})
	contents.Records = records
	switch {
	case err == nil || ctx.Err() != nil:
		return contents, ctx.Err()
	case fault.CodeOf(err) == fault.Conflict:
		return contents, fault.Conflict.New("%s %v; use a newer wftui", name, err)
	case contents.Format == 0 && (errors.Is(err, zstd.ErrMagicMismatch) || errors.Is(err, errNoHeader)):
		return contents, fault.Invalid.New("%s is not a wftui backup", name)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return contents, fault.Invalid.New("%s is not a whole backup: it ends too soon", name)
	default:
		return contents, fault.Invalid.New("%s is damaged: %v", name, err)
	}
}

var errNoHeader = fmt.Errorf("it does not begin with %s", headerName)

func (w Workspace) read(ctx context.Context, from io.Reader, use members) (contents Contents, err error) {
	tables := map[string]storage.AnyTable{}
	err = readArchive(from, func(name string, bytes io.Reader) (err error) {
		switch dir, rest, _ := strings.Cut(name, "/"); {
		case ctx.Err() != nil:
			return ctx.Err()
		case contents.Format == 0:
			contents.Header, err = readHeader(name, bytes)
			for _, table := range storage.Portable(contents.Format) {
				tables[table.Name()] = table
			}
			return err
		case dir == recordsDir && tables[path.Dir(rest)] != nil:
			// A longer run is cut short here, and then does not decode.
			run, err := io.ReadAll(io.LimitReader(bytes, runBytes+storage.MaxRecordBytes))
			if err != nil {
				return err
			}
			return use.records(tables[path.Dir(rest)], run)
		case dir == binariesDir:
			contents.Binaries++
			return use.binary(bytes)
		case dir == filesDir && w.Files != nil && w.Files.Holds(rest):
			contents.Files = append(contents.Files, rest)
			return use.file(rest, bytes)
		default:
			return fault.Conflict.New("holds %.200q, which this wftui does not know", name)
		}
	})
	if err == nil && contents.Format == 0 {
		err = errNoHeader
	}
	return contents, err
}

func readHeader(name string, bytes io.Reader) (header Header, err error) {
	const maxHeaderBytes = 64 << 10
	if name != headerName || json.NewDecoder(io.LimitReader(bytes, maxHeaderBytes)).Decode(&header) != nil || header.Format < 1 {
		return Header{}, errNoHeader
	}
	if header.Format > storage.Format {
		return header, fault.Conflict.New("has format %d, and this wftui reads up to %d", header.Format, storage.Format)
	}
	return header, nil
}
