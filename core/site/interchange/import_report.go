package interchange

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/text"
)

// Report says what an import has done.
type Report struct {
	// Missing names the files whose bytes are needed, and were omitted. Nothing else is set then.
	Missing []string

	Path                 string // the outermost node with content
	Nodes, Pages, Assets int    // in the upload, apart from Kept
	// HasChanged says whether any document is different now.
	HasChanged bool
	// These name files, from the top of their folder, or for a package and JSON the paths of documents.
	Added, Changed, Gone, LeftOut []string
	Unchanged                     int

	// The rest are paths.
	Overwritten []string // documents that lose edits which were made in the workspace
	Edited      int      // documents that keep such edits
	Kept        []string // a package's processed assets that stay as they are
	Moved       []Move   // a package's documents that are merged at another place; those below one are not listed
	LeftDeleted []string // a package's documents that stay deleted
	Pruned      []string // the pages and assets that are removed
	// PrunesMost describes a removal of more than half of the pages and assets below a root, or is "".
	PrunesMost string

	Warnings  []string
	Workflows *Package // the part of a package that can hold models and launchers, and what they use
}

// Move leads from a document's earlier path, such as that in a package, to a later one in the workspace.
type Move struct{ From, To string }

// ledger takes outcomes in order. It writes them to the target, and adds them up.
type ledger struct {
	*importer
	target Target
	report Report

	inUpload    map[string]bool // the paths of its documents
	claimed     map[string]bool // the places in the workspace that those have, or get
	pruneRoots  []string        // of a package without a filter
	reorderings []outcome
	absent      map[string]outcome // that can be revived, by path
	places      map[string]string  // of the documents that have been moved
	workflows   *packageBuilder

	warnings, problems warnings
	absentBytes        int
	lastOutside        string
}

func newLedger(m *importer, target Target) *ledger {
	return &ledger{
		importer: m, target: target, inUpload: map[string]bool{}, claimed: map[string]bool{},
		absent: map[string]outcome{}, places: map[string]string{}, workflows: newPackageBuilder(m.Path), warnings: m.warnings,
	}
}

func (l *ledger) enter(outcomes []outcome) error {
	for _, o := range outcomes {
		l.inUpload[o.path] = l.inUpload[o.path] || !o.isNoPart
		l.report.Missing = append(l.report.Missing, o.missing...)
		if o.problem != nil {
			l.problems.add("%v", o.problem)
		}
		if len(l.report.Missing) > 0 || l.problems.count() > 0 {
			continue
		}
		if err := l.carryOut(o); err != nil {
			return err
		}
		l.workflows.add(o.path, o.kept, o.texts)
	}
	if l.Progress != nil {
		l.Progress(len(l.inUpload))
	}
	return nil
}

func (l *ledger) carryOut(o outcome) error {
	if o.revive != nil {
		l.absent[o.path] = o
	}
	if o.isEmptyFolder && l.absent[content.Parent(o.path)].status == leftDeleted { // it has no origin, but went with its parent
		return nil
	}
	if o.revive == nil && !o.isBarred && !o.isNoPart {
		l.claimed[o.at] = true
	}
	if o.write != nil {
		if err := l.reviveAbove(o); err != nil {
			return err
		}
		o.write.File = o.name
		if err := l.target.Put(*o.write); err != nil {
			return err
		}
		l.report.HasChanged = l.report.HasChanged || o.write.Root != nil
	}
	if o.order != nil {
		l.reorderings = append(l.reorderings, outcome{path: o.path, at: o.at, order: o.order})
	}
	l.tally(o)
	l.note(o)
	return nil
}

func (l *ledger) tally(o outcome) {
	r, name := &l.report, o.at
	if o.status == ignored {
		return
	}
	top := cmp.Or(o.top, o.path)
	for r.Path = cmp.Or(r.Path, top); !content.Within(top, r.Path); {
		r.Path = content.Parent(r.Path)
	}
	l.notePruneRoot(o.path)
	if o.status == leftDeleted {
		return
	}
	l.noteMove(o)
	if o.status == keptAsset {
		r.Kept = append(r.Kept, o.at)
		return
	}
	r.Nodes += o.nodes
	switch o.nodeType {
	case content.PageType:
		r.Pages++
	case content.AssetType:
		r.Assets++
	}
	if l.Format == MarkdownSite || l.Format == PlainFiles {
		name = o.name
	}
	switch {
	case name == "":
	case o.status == added:
		r.Added = append(r.Added, name)
	case o.status == changed:
		r.Changed = append(r.Changed, name)
	default:
		r.Unchanged++
	}
}

// note keeps what the user must be told of one document.
func (l *ledger) note(o outcome) {
	l.warnings.addAll(o.warnings)
	l.absentBytes += o.absentBytes
	if o.overwrites {
		l.report.Overwritten = append(l.report.Overwritten, o.at)
	}
	if o.keepsEdits {
		l.report.Edited++
	}
	if o.goneFile != "" {
		l.gone(o.path, o.goneFile)
	}
	if o.isOutside && (l.lastOutside == "" || !content.Within(o.path, l.lastOutside)) {
		l.lastOutside = o.path
		l.warnings.add("%s is outside the roots of filter.xml, so it is left out, as AEM would leave it", o.path)
	}
}

func (l *ledger) close() (*Report, error) {
	switch problems := l.problems.list(); {
	case len(l.report.Missing) > 0:
		return &Report{Missing: l.report.Missing}, nil
	case len(problems) == 1:
		return nil, fault.Invalid.New("%s", problems[0])
	case len(problems) > 1:
		return nil, fault.Invalid.New("%s cannot be imported:\n%s", text.Count(l.problems.count(), "file"), strings.Join(problems, "\n"))
	}
	if err := l.findGone(); err != nil {
		return nil, err
	}
	for _, o := range l.reorderings {
		l.workflows.reorder(o.path, o.order)
		if err := l.target.Reorder(o.at, o.order); err != nil {
			return nil, err
		}
	}
	if l.absentBytes > 0 {
		l.warnings.add("the upload has only the names or sizes of some binaries, so they are left out (%d in all)", l.absentBytes)
	}
	if l.report.Path == "" || l.Format == MarkdownSite || l.Format == PlainFiles {
		l.report.Path = l.Path
	}
	slices.Sort(l.report.Gone)
	maps.DeleteFunc(l.absent, func(_ string, o outcome) bool { return o.status != leftDeleted })
	l.report.LeftDeleted = slices.Sorted(maps.Keys(l.absent))
	l.report.Warnings, l.report.Workflows, l.report.LeftOut = l.warnings.list(), l.workflows.Package, l.leftOut
	return &l.report, l.filter.failure()
}
