package backup

import "github.com/wftui/wftui/storage"

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple progress

// Stage is how far a restore into a workspace has come. Its numbers are stored.
type Stage uint8

// The stages.
const (
	InUse      Stage = iota // never restored into, or served since
	Unfinished              // it holds part of a backup, and is good only for another restore
	Resting                 // restored, and not yet served
)

type progress struct{ Stage Stage }

var restores = storage.NewTable("restore", func(*progress) string { return "" }).Local()

// StageOf returns a workspace's stage.
func StageOf(r storage.Reader) Stage {
	if stored := restores.Get(r, ""); stored != nil {
		return stored.Stage
	}
	return InUse
}

// SetStage changes it.
func SetStage(tx *storage.Tx, stage Stage) { restores.Put(tx, &progress{stage}) }
