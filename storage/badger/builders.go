package badger

import (
	"reflect"
	"time"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/ristretto/v2/z"
)

const (
	// spareBuilders is how many buffers for building tables Badger keeps for later.
	spareBuilders = 8
	// buildersKept lets one compaction use them again, but seldom the next flush.
	buildersKept = 200 * time.Millisecond
)

// builderPool returns where Badger keeps them. Each grows to over 100 MiB once it has served a memtable's flush,
// and none is freed while writes go on, so a long import would end up with a gigabyte. No option limits
// that, and nothing exported leads to the pool. It is nil if Badger no longer has it, which a test reports.
func builderPool(db *badger.DB) *z.AllocatorPool {
	field := reflect.ValueOf(db).Elem().FieldByName("allocPool")
	if !field.IsValid() || field.Type() != reflect.TypeFor[*z.AllocatorPool]() {
		return nil
	}
	return (*z.AllocatorPool)(field.UnsafePointer())
}

// freeBuilders gives up the spare buffers. An empty pool hands out small new ones.
func freeBuilders(pool *z.AllocatorPool) {
	for range spareBuilders {
		pool.Get(0, "").Release()
	}
}
