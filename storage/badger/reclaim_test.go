package badger

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"testing"

	"github.com/wftui/wftui/storage"
)

func TestReclaimGivesSpaceBackInASmallStoreAndInALargeOne(t *testing.T) {
	const valueBytes = 64 << 10
	for _, size := range []int{smallStoreBytes / 2, 4 * smallStoreBytes} {
		s, err := Open(t.TempDir(), slog.New(slog.DiscardHandler))
		if err != nil {
			t.Fatal(err)
		}
		defer s.Close()
		noise := rand.NewChaCha8([32]byte{})
		for _, deleting := range []bool{false, true} {
			for i := 0; i < size/valueBytes && err == nil; i++ {
				write := storage.Write{Key: fmt.Append(nil, "key ", i), Delete: deleting}
				if !deleting {
					write.Value = make([]byte, valueBytes)
					_, _ = noise.Read(write.Value) // never fails
				}
				err = s.Commit([]storage.Write{write})
			}
		}
		if err == nil {
			err = s.Reclaim()
		}
		if usage, _ := s.Usage(); err != nil || usage.OnDisk > int64(size/4) {
			t.Errorf("of %d deleted bytes, %d are still on disk: %v", size, usage.OnDisk, err)
		}
	}
}
