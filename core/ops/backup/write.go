package backup

import (
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"path"
	"time"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

// runBytes is where a run of records is cut off. A restore makes one commit of each.
const runBytes = 1 << 20

// Options say what goes into a backup.
type Options struct {
	Taken    time.Time
	Secrets  bool // see Files
	SkipLost bool // leave out the binaries that are missing or damaged, instead of failing
}

// Write writes the workspace as it is at one moment, while others go on changing it.
func (w Workspace) Write(ctx context.Context, to io.Writer, options Options) error {
	return w.DB.View(func(r storage.Reader) error {
		binaries, err := w.intactBinaries(ctx, r, options.SkipLost)
		if err != nil {
			return err
		}
		archive, err := newArchive(to, options.Taken)
		if err != nil {
			return err
		}
		header, _ := json.Marshal(Header{Format: storage.Format, Taken: options.Taken}) // a number and a time always encode
		if err := archive.addBytes(headerName, header); err != nil {
			return err
		}
		for _, table := range storage.Portable(storage.Format) {
			if err := writeTable(ctx, archive, r, table); err != nil {
				return err
			}
		}
		for _, binary := range binaries {
			if err := cmp.Or(ctx.Err(), w.writeBinary(archive, binary)); err != nil {
				return err
			}
		}
		if err := w.writeFiles(archive, options.Secrets); err != nil {
			return err
		}
		return archive.finish()
	})
}

// intactBinaries reads them all before the first byte is written, after which a failure could no
// longer tell its cause.
func (w Workspace) intactBinaries(ctx context.Context, r storage.Reader, skipLost bool) (intact []content.Binary, err error) {
	for ref := range References(r) {
		switch loss, err := ref.Loss(ctx, w.Binaries); {
		case err != nil:
			return nil, err
		case loss == "":
			intact = append(intact, ref.Binary)
		case !skipLost:
			return nil, fault.Conflict.New("the binary of %s is %s; 'wftui check' lists all such, and --skip-lost backs up the rest", ref.Place, loss)
		}
	}
	return intact, r.Err()
}

func writeTable(ctx context.Context, archive *archiveWriter, r storage.Reader, table storage.AnyTable) error {
	var run []byte
	runs := 0
	flush := func() error {
		runs++
		name := path.Join(recordsDir, table.Name(), fmt.Sprintf("%06d.msgpack", runs))
		return cmp.Or(ctx.Err(), archive.addBytes(name, run))
	}
	for record := range table.Encoded(r) {
		if run = append(run, record...); len(run) >= runBytes {
			if err := flush(); err != nil {
				return err
			}
			run = run[:0]
		}
	}
	if len(run) == 0 || r.Err() != nil {
		return r.Err()
	}
	return flush()
}

func (w Workspace) writeBinary(archive *archiveWriter, binary content.Binary) error {
	bytes, err := w.Binaries.Open(binary)
	if err != nil {
		return err
	}
	defer bytes.Close()
	sum, err := archive.add(path.Join(binariesDir, binary.Hash), binary.Size, bytes)
	if err == nil && hex.EncodeToString(sum) != binary.Hash {
		return fmt.Errorf("the binary %s changed while it was read", binary.Hash)
	}
	return err
}

func (w Workspace) writeFiles(archive *archiveWriter, secrets bool) error {
	if w.Files == nil {
		return nil
	}
	return w.Files.Each(secrets, func(name string, size int64, bytes io.Reader) error {
		_, err := archive.add(path.Join(filesDir, name), size, bytes)
		return err
	})
}
