package gittarget

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/git"
	"github.com/wftui/wftui/core/publishing/live"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/publishing/public"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/history"
	"github.com/wftui/wftui/storage"
)

// commitWriter turns rows into one commit.
type commitWriter struct {
	*Target
	draft   *git.Draft
	changes []fileChange
}

// fileChange is a file that a row has really changed.
type fileChange struct {
	name      string
	isRemoval bool
	row       *live.Row
}

func (t *Target) commit(ctx context.Context, draft *git.Draft, planned plannedCommit) error {
	w := &commitWriter{Target: t, draft: draft}
	for _, rows := range planned.publications {
		// Removals come first, since a new file may take the name of one that goes.
		for _, apply := range []func(*live.Row) error{w.removeFormer, w.putPresent} {
			for _, row := range rows {
				if err := cmp.Or(context.Cause(ctx), apply(row)); err != nil {
					return err
				}
			}
		}
	}
	if len(w.changes) == 0 {
		return nil
	}
	return t.DB.View(func(r storage.Reader) error {
		author, message := describe(r, w.changes, planned.isBaseline)
		return draft.Commit(author, w.changes[len(w.changes)-1].row.Time, message)
	})
}

// filesOf returns the public form of a revision. One that has been erased is not known.
func (w *commitWriter) filesOf(path string, ref history.Ref) (files []public.File, isKnown bool, err error) {
	if ref.IsZero() {
		return nil, false, nil
	}
	err = w.DB.View(func(r storage.Reader) error {
		root := history.ReadLazily(r, ref)
		if isKnown = root != nil; isKnown && !live.IsInsideFile(r, path) {
			files = w.form.Files(path, root)
		}
		return nil
	})
	return files, isKnown, err
}

func (w *commitWriter) presentFiles(row *live.Row) ([]public.File, error) {
	if row.Action != manifest.Publish {
		return nil, nil
	}
	files, _, err := w.filesOf(row.Path, row.Ref)
	return files, err
}

// inRepository returns "" for a file that is not below From, as the JSON of From itself is not.
func (t *Target) inRepository(file string) string {
	for _, root := range []string{t.From, public.FileName(t.From)} {
		if name, isBelow := strings.CutPrefix(file, content.Below(root)); isBelow {
			return name
		}
	}
	return ""
}

func (w *commitWriter) removeFormer(row *live.Row) error {
	if row.Action == manifest.Publish && row.Replaced.IsZero() {
		return nil
	}
	former, err := w.formerFiles(row)
	if err != nil {
		return err
	}
	present, err := w.presentFiles(row)
	if err != nil {
		return err
	}
	for _, file := range former {
		name := w.inRepository(file)
		if name == "" || slices.ContainsFunc(present, func(f public.File) bool { return f.Name == file }) {
			continue
		}
		removed, err := w.draft.Remove(name)
		if err != nil {
			return err
		}
		if removed {
			w.changes = append(w.changes, fileChange{name: name, isRemoval: true, row: row})
		}
	}
	return nil
}

// formerFiles names what a path had before a row. If the store cannot tell, that is all that it may have had.
func (w *commitWriter) formerFiles(row *live.Row) (names []string, _ error) {
	files, isKnown, err := w.filesOf(row.Path, row.Replaced)
	for _, file := range files {
		names = append(names, file.Name)
	}
	if isKnown || err != nil {
		return names, err
	}
	own := public.FileName(row.Path)
	names = append(content.SiteFilesOf(row.Path), own, own+".json")
	if body := w.inRepository(content.Join(own, content.ContentName)); body != "" {
		binaries, err := w.draft.Below(body)
		if err != nil {
			return nil, err
		}
		for _, name := range binaries {
			names = append(names, content.Join(own, content.ContentName)+strings.TrimPrefix(name, body))
		}
	}
	err = w.DB.View(func(r storage.Reader) error {
		names = slices.DeleteFunc(names, func(name string) bool { return live.TakenOver(r, row.Path, name) })
		return nil
	})
	return names, err
}

func (w *commitWriter) putPresent(row *live.Row) error {
	files, err := w.presentFiles(row)
	if err != nil {
		return err
	}
	for _, file := range files {
		name := w.inRepository(file.Name)
		if name == "" {
			continue
		}
		if !git.IsAllowed(name) {
			w.Logger.Warn("a published file is left out, since Git does not allow its name", "target", w.Name, "file", name)
			continue
		}
		if err := w.put(row, name, file); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func (w *commitWriter) put(row *live.Row, name string, file public.File) error {
	body, err := file.Open()
	if err != nil {
		// Publishing the path again, or withdrawing it, gets the branch past a revision that has no file.
		return w.DB.View(func(r storage.Reader) error {
			if now := live.Publications.Get(r, row.Path); now == nil || now.Ref != row.Ref {
				return nil
			}
			return err
		})
	}
	defer body.Close()
	changed, err := w.draft.Put(name, body.Size, body)
	if err == nil && file.IsExecutable != nil {
		var hasNewMode bool
		hasNewMode, err = w.draft.SetExecutable(name, *file.IsExecutable)
		changed = changed || hasNewMode
	}
	if changed {
		w.changes = append(w.changes, fileChange{name: name, row: row})
	}
	return err
}
