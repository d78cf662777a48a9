package storage

import (
	"context"
	"errors"

	"github.com/wftui/wftui/core/fault"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple upgradeState

// Format is the version of what this build stores.
const Format = 2

const formatNumber = "format"

// upgradeState says how far an upgrade has come. It is stored from the upgrade's first commit to its last.
type upgradeState struct {
	From    int      // the format that the records had
	Indexed bool     // the indexes and counters are this build's
	Done    []string // the passes that have finished
	Pass    string   // the one under way
	LastKey string   // of the last record that it has been through
	Records int      // how many it has been through
}

var upgrades = NewTable("upgrade", func(*upgradeState) string { return "" }).Local()

// checkFormat raises an older store's number before anything else is written, so that an older build
// refuses a store that is partly upgraded.
func (db *DB) checkFormat() (*DB, error) {
	err := db.Update(context.Background(), func(tx *Tx) error {
		stored := numbers.Get(tx, formatNumber)
		switch {
		case stored == nil:
		case stored.Value > Format:
			return fault.Conflict.New("the store has format %d, and this wftui reads up to %d; use a newer wftui", stored.Value, Format)
		case stored.Value == Format:
			return nil
		case upgrades.Get(tx, "") != nil:
			return fault.Conflict.New("an upgrade to format %d was interrupted; finish it with the wftui that began it", stored.Value)
		default:
			upgrades.Put(tx, &upgradeState{From: int(stored.Value)})
		}
		numbers.Put(tx, &number{Name: formatNumber, Value: Format})
		return nil
	})
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// isFormatNumber picks out the one record of a portable table that a restore leaves alone.
func isFormatNumber(record any) bool {
	n, isNumber := record.(*number)
	return isNumber && n.Name == formatNumber
}

// MarkLoaded says that all records have just been loaded from a backup of some format, for Upgrade to
// go on from. Loading has derived their indexes.
func MarkLoaded(tx *Tx, format int) {
	if format == Format {
		upgrades.Delete(tx, "")
	} else {
		upgrades.Put(tx, &upgradeState{From: format, Indexed: true})
	}
}

// Retired declares that a table is no part of this format or of later ones. Migrations can still read
// it, and older backups load into it. The end of an upgrade empties it.
func (t *Table[T]) Retired(format int) *Table[T] {
	t.retired = format
	return t
}

func (t *Table[T]) existsIn(format int) bool { return t.retired == 0 || format < t.retired }
