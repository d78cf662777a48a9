// Package integrity compares a workspace's records with all that is derived from them and with the
// binaries that they name, and derives again what is wrong. Others go on writing meanwhile.
package integrity

import (
	"context"
	"fmt"

	"github.com/wftui/wftui/core/ops/backup"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/inbox"
	"github.com/wftui/wftui/storage"
)

// listedFlaws is how many flaws a report names.
const listedFlaws = 100

// Workspace is what is checked.
type Workspace struct {
	DB       *storage.DB
	Binaries backup.Binaries
	Models   *catalog.Catalog
}

// Flaw is one thing that is wrong.
type Flaw struct {
	Place, Problem string
	Derived        bool // Rebuild puts it right
}

// Report is what a check found.
type Report struct {
	Records, Binaries int
	Flawed            int
	Flaws             []Flaw // the first of them
	damaged           bool   // some flaw is not Derived
}

func (r *Report) add(flaw Flaw) {
	r.Flawed++
	r.damaged = r.damaged || !flaw.Derived
	if len(r.Flaws) < listedFlaws {
		r.Flaws = append(r.Flaws, flaw)
	}
}

// Check reads the workspace as it is at one moment. It stops after a stage that finds a record
// damaged, since the later stages would fail on the same one.
func (w Workspace) Check(ctx context.Context) (report Report, err error) {
	err = w.DB.View(func(r storage.Reader) error {
		for _, stage := range []func(context.Context, storage.Reader, *Report) error{checkTables, checkContent, w.checkInbox, w.checkBinaries} {
			if err := stage(ctx, r, &report); err != nil || report.damaged {
				return err
			}
		}
		return nil
	})
	return report, err
}

func checkTables(ctx context.Context, r storage.Reader, report *Report) error {
	report.Records = storage.Verify(r, func(flaw storage.Flaw) { report.add(Flaw{flaw.Place, flaw.Problem, flaw.Derived()}) })
	return ctx.Err()
}

func checkContent(ctx context.Context, r storage.Reader, report *Report) error {
	return repository.Verify(ctx, r, func(flaw repository.Flaw) { report.add(Flaw{flaw.Place, flaw.Problem, flaw.InIndex}) })
}

func (w Workspace) checkInbox(ctx context.Context, r storage.Reader, report *Report) error {
	if report.Flawed > 0 {
		return nil // the tasks are found through indexes, which must be right first
	}
	for _, id := range inbox.Outdated(r, w.Models) {
		report.add(Flaw{Place: "inbox", Problem: fmt.Sprintf("the rows of instance %d do not follow from its tasks", id), Derived: true})
	}
	return ctx.Err()
}

func (w Workspace) checkBinaries(ctx context.Context, r storage.Reader, report *Report) error {
	for ref := range backup.References(r) {
		loss, err := ref.Loss(ctx, w.Binaries)
		if err != nil {
			return err
		}
		report.Binaries++
		if loss != "" {
			report.add(Flaw{Place: ref.Place, Problem: fmt.Sprintf("the binary %s is %s", ref.Hash, loss)})
		}
	}
	return nil
}
