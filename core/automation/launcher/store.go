package launcher

import (
	"slices"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple generation

// generation is rewritten whenever any launcher changes, so one read tells whether the compiled rules are current.
type generation struct {
	Seeded []string // the built-in launchers that the workspace has had
}

var (
	// Launchers is keyed by id. Change it only with this package's functions.
	Launchers   = storage.NewTable("launcher", func(l *Launcher) string { return l.ID })
	generations = storage.NewTable("launcher roster", func(*generation) string { return "" })
)

func nextGeneration(tx *storage.Tx, seeded ...string) {
	generations.Put(tx, &generation{Seeded: slices.Concat(seededIn(tx), seeded)})
}

func seededIn(r storage.Reader) []string {
	if current := generations.Get(r, ""); current != nil {
		return current.Seeded
	}
	return nil
}

// All returns the launchers in order of id.
func All(r storage.Reader) (all []*Launcher) {
	for _, l := range Launchers.Scan(r, storage.Range{}) {
		all = append(all, l)
	}
	return all
}

// Find returns a launcher, or an error that suggests another.
func Find(r storage.Reader, id string) (*Launcher, error) {
	if l := Launchers.Get(r, id); l != nil {
		return l, nil
	}
	var ids []string
	for _, l := range All(r) {
		ids = append(ids, l.ID)
	}
	return nil, fault.NotFound.New("there is no launcher %.200q%s", id, text.DidYouMean(id, ids))
}

// Save checks a launcher, and stores it in place of any with its id. A held launcher stays held: launchers are
// held during a content migration, and importing one again must not switch it on halfway.
func Save(tx *storage.Tx, l Launcher) (*Launcher, error) {
	if err := l.Check(); err != nil {
		return nil, err
	}
	earlier := Launchers.Get(tx, l.ID)
	l.Held = l.Enabled && earlier != nil && earlier.Held
	l.Next = l.nextRun(l.Saved)
	if earlier != nil && earlier.Schedule == l.Schedule && earlier.Timezone == l.Timezone {
		l.Next, l.Last = earlier.Next, earlier.Last // an occurrence that is overdue stays so
	}
	return put(tx, l), nil
}

func put(tx *storage.Tx, l Launcher) *Launcher {
	if l.Enabled {
		l.DisabledReason = ""
	}
	Launchers.Put(tx, &l)
	nextGeneration(tx)
	return &l
}

// Seed saves a built-in launcher, unless the workspace has had one with its id.
func Seed(tx *storage.Tx, l Launcher) (err error) {
	if slices.Contains(seededIn(tx), l.ID) {
		return nil
	}
	nextGeneration(tx, l.ID)
	if Launchers.Get(tx, l.ID) == nil {
		_, err = Save(tx, l)
	}
	return err
}

// Delete removes a launcher. The instances that it started run on.
func Delete(tx *storage.Tx, id string) {
	Launchers.Delete(tx, id)
	nextGeneration(tx)
}

// Switch enables a launcher, or disables it for a reason that may be "".
func Switch(tx *storage.Tx, l Launcher, enabled bool, reason string) *Launcher {
	l.Enabled, l.Held, l.DisabledReason = enabled, false, reason
	return put(tx, l)
}

// HoldAll switches off every launcher that is on, or with false switches exactly those on again.
// It returns the ones that it changed.
func HoldAll(tx *storage.Tx, held bool) (changed []*Launcher) {
	for _, l := range All(tx) {
		if l.Enabled && l.Held != held {
			copied := *l
			copied.Held = held
			changed = append(changed, put(tx, copied))
		}
	}
	return changed
}
