package badger

import (
	"testing"

	"github.com/dgraph-io/badger/v4"
)

func TestBadgersSpareBuffersCanBeFreed(t *testing.T) {
	db, err := badger.Open(badger.DefaultOptions("").WithInMemory(true).WithLogger(nil))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	pool := builderPool(db)
	if pool == nil {
		t.Fatal("this version of Badger keeps its buffers elsewhere; measure a big import's memory, and mend or delete builderPool")
	}
	const large = 1 << 20
	pool.Return(pool.Get(large, ""))
	freeBuilders(pool)
	next := pool.Get(0, "")
	defer next.Release()
	if next.Allocated() >= large {
		t.Errorf("the pool still held a buffer of %d bytes", next.Allocated())
	}
}
