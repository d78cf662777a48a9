package service

import (
	"cmp"
	"slices"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/publishing/manifest"
	"github.com/wftui/wftui/core/site/content"
	readable "github.com/wftui/wftui/core/site/prose"
	"github.com/wftui/wftui/core/site/reference"
	"github.com/wftui/wftui/core/site/repository"
)

// maxShownDocuments bounds the pages and files whose text one task lays out, apart from what they embed.
const maxShownDocuments = 50

// layout puts a task's documents into one text, with each fragment where it is used, and marks how
// each passage differs from a baseline.
type layout struct {
	*taskText
	task     string
	baseline baseline
	// plainIfNew leaves a requested page unmarked if all of it is new.
	plainIfNew bool

	placed   map[string]bool
	passages []api.Passage
}

// lay returns the passages, and how many documents there was no room for.
func (l layout) lay() (passages []api.Passage, unshown int) {
	l.placed = map[string]bool{}
	shown := 0
	for _, entry := range l.entries {
		if l.placed[entry.Path] || entry.Reason != manifest.Requested && l.isUnchanged(entry) {
			continue
		}
		if shown++; shown > maxShownDocuments {
			unshown++
		} else {
			l.add(entry, entry.Reason != manifest.Requested)
		}
	}
	return l.passages, unshown
}

func (l *layout) isUnchanged(entry manifest.Entry) bool {
	return l.in.nameOf(l.baseline(entry)) == entry.Revision
}

func (l *layout) add(entry manifest.Entry, embedded bool) {
	l.placed[entry.Path] = true
	d := l.at(entry.Path)
	if d == nil {
		return
	}
	var before []readable.Block
	if earlier := l.in.readDocument(entry.Path, l.baseline(entry)); earlier != nil {
		before = earlier.Blocks
	} else if l.plainIfNew && (!embedded || l.in.liveRevision(l.entries[0]).Number == 0) {
		before = d.Blocks
	}
	writable := l.in.user.Can(access.Write, d.path)
	for _, pair := range readable.Align(before, d.Blocks) {
		if pair.After == readable.Absent {
			l.passages = append(l.passages, api.Passage{Block: presentBlock(before[pair.Before]), Embedded: embedded, Change: api.ChangeRemoved})
			continue
		}
		block := d.Blocks[pair.After]
		passage := api.Passage{
			Block: presentBlock(block), Place: &api.Place{Document: d.path, Position: pair.After}, Embedded: embedded,
			Editable: writable && (block.Rewordable() || d.root.IsMarkdown()),
		}
		var was readable.Block
		if pair.Before == readable.Absent {
			passage.Change = api.ChangeNew
		} else if was = before[pair.Before]; !pair.Same {
			markEdit(&passage, was)
		}
		if block.Kind == readable.Image {
			l.addPictures(&passage, d, block, was)
		}
		l.passages = append(l.passages, passage)
		if block.Kind == readable.Link {
			l.embed(block)
		}
	}
}

func markEdit(passage *api.Passage, was readable.Block) {
	passage.Change = api.ChangeEdited
	for _, span := range readable.Words(was.Text, passage.Text) {
		passage.Words = append(passage.Words, api.Span{Kind: string(span.Kind), Text: span.Text})
	}
	if was.Ref != passage.Ref {
		passage.OldRef = was.Ref
	}
}

// embed adds the text of the fragment or the file that a link leads to. One that does not go along is
// shown as it is now, to those who may read it.
func (l *layout) embed(link readable.Block) {
	path := cmp.Or(link.Asset(), link.Ref)
	if l.placed[path] || !reference.IsEmbedded(path) {
		return
	}
	if entry, listed := l.byPath[path]; listed {
		l.add(entry, true)
	} else if l.in.user.Can(access.Read, path) {
		l.placed[path] = true
		for _, block := range readable.Blocks(repository.Node(l.in.r, path)) {
			l.passages = append(l.passages, api.Passage{Block: presentBlock(block), Embedded: true})
		}
	}
}

// addPictures names the picture of an image, and the one that it replaces: another asset, or another
// file in the same one.
func (l *layout) addPictures(passage *api.Passage, d *document, image, was readable.Block) {
	passage.Ref = cmp.Or(image.Ref, d.path)
	address := l.addressOf(d, passage.Ref)
	entry, listed := l.byPath[address]
	if !listed {
		passage.Picture = l.in.pictureOf(address)
		return
	}
	passage.After = &api.TaskPicture{ID: l.task, Path: address, Revision: entry.Revision}
	if was.Ref != "" && was.Ref != image.Ref {
		entry = manifest.Entry{Path: l.addressOf(d, was.Ref), Action: manifest.Publish}
	}
	asset, earlier := l.at(address), l.in.readDocument(entry.Path, l.baseline(entry))
	if asset != nil && earlier != nil && earlier.root.Source() != asset.root.Source() {
		passage.Before = &api.TaskPicture{ID: l.task, Path: entry.Path, Revision: l.in.nameOf(earlier.Revision)}
		passage.Change = cmp.Or(passage.Change, api.ChangeEdited)
	}
	// An asset whose words are as they were has nothing more to show.
	if asset != nil && (earlier == nil || slices.Equal(earlier.Blocks, asset.Blocks)) {
		l.placed[address] = true
	}
}

func (l *layout) addressOf(d *document, ref string) string {
	if asset := (readable.Block{Ref: ref}).Asset(); content.Within(ref, content.AssetRoot) && asset != "" {
		return asset
	}
	return l.in.locate(&repository.Payload{Path: d.path, Root: d.root}, ref)
}

func presentBlock(block readable.Block) api.Block {
	return api.Block{Kind: string(block.Kind), Text: block.Text, Level: block.Level, Number: block.Number, Ref: block.Ref}
}
