package storage

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// Migration is one part of what turns the records of one format into those of the next.
type Migration struct {
	Format int    // the one that it leads to
	Name   string // what it works on, as progress shows it; unique within the format
	// Run makes its changes in passes: Table.Migrate and Upgrade.Once. After a crash it is called again,
	// and must ask for the same passes in the same order. Those that have finished then do nothing.
	Run func(u *Upgrade) error
}

// UpgradePlan is all that this build knows of earlier formats.
type UpgradePlan struct {
	Migrations []Migration // in order
	// Derived names the indexes and counters of earlier formats. Those that are no longer declared are dropped.
	Derived []string
}

// UpgradeOptions are the circumstances of one upgrade.
type UpgradeOptions struct {
	Now    time.Time
	Report func(UpgradeProgress) // called before each commit; may be nil
}

// UpgradeProgress is how far an upgrade has come.
type UpgradeProgress struct {
	From        int    // the format that the store had
	Step, Steps int    // Step counts from 1. It is 0 while another process may be doing the upgrade.
	Name        string // of the step
	Records     int    // that the step's present pass has been through
}

// Upgrade is an upgrade under way, as a Migration sees it.
type Upgrade struct {
	// Context ends if the upgrade is interrupted.
	Context context.Context
	DB      *DB
	UpgradeOptions

	lease    Lease
	progress UpgradeProgress
	step     string // the present one's stored name
	passes   int    // that it has asked for
}

// Upgrade brings the records of an older format up to date, or goes on where that was interrupted. Of
// the processes on a shared store one does the work, and the others wait. Nothing else may write meanwhile.
//
// It first derives every index and counter again, so a new or changed one needs no migration. It then runs
// the migrations, which keep those up to date as any change does. At last it empties the retired tables.
func (db *DB) Upgrade(ctx context.Context, plan UpgradePlan, options UpgradeOptions) error {
	state, err := db.upgradeState()
	if state == nil {
		return err
	}
	u := &Upgrade{DB: db, UpgradeOptions: options, progress: UpgradeProgress{From: state.From}}
	u.report()
	if u.lease, err = db.Lease(ctx, "upgrade"); err != nil {
		return err
	}
	defer u.lease.Release()
	u.Context = u.lease.Context
	if state, err = db.upgradeState(); state == nil {
		return err
	}
	steps := plan.steps(state)
	for i, step := range steps {
		u.step, u.passes = fmt.Sprint(step.Format, " ", step.Name), 0
		u.progress = UpgradeProgress{From: state.From, Step: i + 1, Steps: len(steps), Name: step.Name}
		if err := step.Run(u); err != nil {
			return fmt.Errorf("the upgrade from format %d stopped at %q, and goes on from there next time: %w", state.From, step.Name, err)
		}
	}
	return nil
}

func (db *DB) upgradeState() (state *upgradeState, err error) {
	err = db.View(func(r Reader) error {
		state = upgrades.Get(r, "")
		return nil
	})
	return state, err
}

func (plan UpgradePlan) steps(state *upgradeState) (steps []Migration) {
	if !state.Indexed {
		steps = append(steps, Migration{Name: "indexes", Run: plan.rebuildDerived})
	}
	for _, migration := range plan.Migrations {
		if migration.Format > state.From {
			steps = append(steps, migration)
		}
	}
	return append(steps, Migration{Name: "old tables", Run: finishUpgrade})
}

func (plan UpgradePlan) rebuildDerived(u *Upgrade) error {
	var derived []Space
	for _, table := range tablesByName() {
		derived = append(derived, table.derivedSpaces()...)
	}
	for _, name := range plan.Derived {
		if prefix := prefixOf(name); spaces[prefix].Name != name {
			derived = append(derived, Space{Name: name, Kind: IndexEntries, Prefix: prefix})
		}
	}
	if err := u.Once(func(tx *Tx) error { return u.drop(tx, derived) }); err != nil {
		return err
	}
	for _, table := range tablesByName() {
		if err := table.reindex(u); err != nil {
			return err
		}
	}
	return nil
}

func finishUpgrade(u *Upgrade) error {
	var retired []Space
	for _, table := range slices.DeleteFunc(tablesByName(), func(t AnyTable) bool { return t.existsIn(Format) }) {
		retired = append(append(retired, table.ownSpace()), table.derivedSpaces()...)
	}
	if err := u.Once(func(tx *Tx) error { return u.drop(tx, retired) }); err != nil {
		return err
	}
	return u.commit(func(tx *Tx) error {
		upgrades.Delete(tx, "")
		return nil
	})
}

// drop empties spaces. On a shared store it is part of the turn, so a process that has lost its lease
// cannot drop what its successor has built.
func (u *Upgrade) drop(tx *Tx, spaces []Space) error {
	if len(spaces) == 0 {
		return nil
	}
	if turn, shared := tx.snapshot.(Turn); shared {
		return turn.Drop(spaces)
	}
	return u.DB.store.(Store).Drop(spaces)
}

func (u *Upgrade) commit(change func(*Tx) error) error {
	u.report()
	return u.DB.Update(u.Context, func(tx *Tx) error {
		if err := u.lease.Check(); err != nil {
			return err
		}
		return change(tx)
	})
}

func (u *Upgrade) report() {
	if u.Report != nil {
		u.Report(u.progress)
	}
}
