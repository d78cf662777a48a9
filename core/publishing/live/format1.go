package live

import (
	"time"

	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/review"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple format1Publication recollection
//msgp:newtime
//msgp:timezone utc

// format1Publication held a copy of the document. Its Revision covered the parts too.
type format1Publication struct {
	Path     string
	Root     *content.Node
	Children []string
	Revision string
	Time     time.Time
	By       string
}

// recollection is a row that waits, during the upgrade, to be numbered in the order of time.
type recollection struct{ Row Row }

func recollectionKey(at time.Time, path string) string { return storage.Moment(at) + path }

var (
	format1Publications = storage.NewTable("publication", func(p *format1Publication) string { return p.Path }).Retired(2)
	recollections       = storage.NewTable("upgrade log", func(r *recollection) string { return recollectionKey(r.Row.Time, r.Row.Path) }).Local().Retired(2)
)

// Recollect offers Migrate a row that an instance's history tells of. It is for the upgrade alone.
func Recollect(tx *storage.Tx, row Row) {
	if now := format1Publications.Get(tx, row.Path); now == nil || !row.Time.After(now.Time) {
		recollections.Put(tx, &recollection{Row: row})
	}
}

// Format1Time returns when a path was last published in format 1, or the zero time. It is for the upgrade alone.
func Format1Time(r storage.Reader, path string) time.Time {
	if publication := format1Publications.Get(r, path); publication != nil {
		return publication.Time
	}
	return time.Time{}
}

// Migrate brings the publications from format 1, and begins the log with them and with what was recollected.
// OffTime reads a document's offTime.
func Migrate(u *storage.Upgrade, offTime func(*content.Node) time.Time) error {
	err := format1Publications.Migrate(u, func(tx *storage.Tx, old *format1Publication) error {
		old.migrate(tx, offTime(old.Root))
		return nil
	})
	if err == nil {
		// Number 1 is left for the schedules that are older than every row.
		err = u.Once(func(tx *storage.Tx) error { Decisions.Next(tx); return nil })
	}
	if err == nil {
		err = recollections.Migrate(u, func(tx *storage.Tx, r *recollection) error {
			appendRow(tx, r.Row)
			return nil
		})
	}
	if err != nil {
		return err
	}
	return recollections.Migrate(u, func(tx *storage.Tx, r *recollection) error {
		closeUnlessLive(tx, r.Row.Path, u.Now)
		return nil
	})
}

func (old *format1Publication) migrate(tx *storage.Tx, offTime time.Time) {
	ref := repository.AdoptFormat1(tx, old.Path, old.Root, old.Time, "")
	publication := &Publication{
		Path: old.Path, Ref: ref, Revision: history.NameOf(old.Root), Children: old.Children, Time: old.Time, By: old.By, OffTime: offTime,
	}
	publication.describe(tx, old.Root)
	put(tx, publication, nil)

	row := Row{Time: old.Time, Path: old.Path, Grounds: review.Grounds{Cause: review.Unknown}, Unknown: []string{"authors", "approvers", "by"}}
	if known := recollections.Get(tx, recollectionKey(old.Time, old.Path)); known != nil && known.Row.Action == manifest.Publish {
		row = known.Row
		row.Unknown = []string{"authors"}
	}
	row.Action, row.Revision, row.Ref, row.Children = manifest.Publish, publication.Revision, ref, old.Children
	// Format 1 knew only the last to edit a page.
	if editor := old.Root.Body().Props[content.ModifiedByProp].Text(); editor != "" {
		row.Authors = []review.Person{{User: editor}}
	}
	recollections.Put(tx, &recollection{Row: row})
}

func appendRow(tx *storage.Tx, row Row) {
	row.Number, row.Reason = Decisions.Next(tx), manifest.Requested
	row.Decided = row.Number
	rows.Insert(tx, &row)
}

// closeUnlessLive adds the withdrawal that must have happened if the log leaves a path live that is not.
func closeUnlessLive(tx *storage.Tx, path string, now time.Time) {
	if publications.Get(tx, path) != nil {
		return
	}
	if last := rowsByPath.First(tx, content.Below(path)); last != nil && last.Action == manifest.Publish {
		appendRow(tx, Row{
			Time: now, Path: path, Action: manifest.Withdraw, Revision: last.Revision, Ref: last.Ref,
			Grounds: review.Grounds{Cause: review.Unknown}, Unknown: []string{"time", "approvers", "by"},
		})
	}
}
