package live

import (
	"slices"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/public"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

// files returns the names that a publication takes on a target.
func (p *Publication) files() []string {
	switch {
	case !p.InSite:
		return []string{public.FileName(p.Path), public.FileName(p.Path) + ".json"}
	case p.SiteFile == "":
		return nil
	default:
		return []string{p.SiteFile}
	}
}

var publicationsByFile = publications.Index("file", addFileKey)

func addFileKey(p *Publication, keys *storage.Keys) {
	if files := p.files(); len(files) > 0 {
		keys.Add(fileKey(files[0]))
	}
}

// fileKey is the same for all of a publication's files, so that one entry finds it.
func fileKey(file string) string {
	key := content.FoldName(file)
	for strings.HasSuffix(key, ".json") {
		key = strings.TrimSuffix(key, ".json")
	}
	return key
}

// rival returns another path whose publication has one of these files, or "". With staged, it looks at the
// publications as the stage leaves them.
func rival(r storage.Reader, path string, files []string, same func(a, b string) bool, staged bool) string {
	if len(files) == 0 {
		return ""
	}
	clashes := func(other *Publication) bool {
		return other.Path != path && slices.ContainsFunc(other.files(), func(theirs string) bool {
			return slices.ContainsFunc(files, func(ours string) bool { return same(ours, theirs) })
		})
	}
	alike := storage.Range{Prefix: storage.Fields(fileKey(files[0]))}
	for _, other := range publicationsByFile.Scan(r, alike) {
		if clashes(other) && (!staged || stagedPaths.Get(r, other.Path) == nil) {
			return other.Path
		}
	}
	if !staged {
		return ""
	}
	for _, other := range stagedByFile.Scan(r, alike) {
		if clashes(other.Publication) {
			return other.Path
		}
	}
	return ""
}

// TakenOver reports whether a file that path used to have is now another publication's.
func TakenOver(r storage.Reader, path string, files ...string) bool {
	return rival(r, path, files, func(a, b string) bool { return a == b }, stageIsShown(r)) != ""
}

// checkFiles refuses a publication that would overwrite the file of another.
func (a applier) checkFiles(p, earlier *Publication) error {
	files := p.files()
	if earlier != nil && slices.Equal(files, earlier.files()) {
		return nil
	}
	same := func(a, b string) bool { return content.FoldName(a) == content.FoldName(b) }
	staged := a.stage != nil || stageIsShown(a.tx)
	if other := rival(a.tx, p.Path, files, same, staged); other != "" {
		return fault.Invalid.New("%s would be published to the same file as %s, at least where letter case is ignored; rename it, or deactivate the other", p.Path, other)
	}
	if !staged && CurrentStage(a.tx) != nil && rival(a.tx, p.Path, files, same, true) != "" {
		SpoilStage(a.tx)
	}
	return nil
}

// IsInsideFile reports whether path is a part of an asset, such as one page of a PDF. A target has
// the asset's bytes at that place, and nothing below.
func IsInsideFile(r storage.Reader, path string) bool {
	for ; path != "/"; path = content.Parent(path) {
		above := Publications.Get(r, content.Parent(path))
		if above != nil && above.IsFile {
			return true
		}
	}
	return false
}
