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

var publicationsByFile = publications.Index("file", func(p *Publication, keys *storage.Keys) {
	if files := p.files(); len(files) > 0 {
		keys.Add(fileKey(files[0]))
	}
})

// fileKey is the same for all of a publication's files, so that one entry finds it.
func fileKey(file string) string {
	key := content.FoldName(file)
	for strings.HasSuffix(key, ".json") {
		key = strings.TrimSuffix(key, ".json")
	}
	return key
}

// rival returns another path whose publication has one of these files, or "".
func rival(r storage.Reader, path string, files []string, same func(a, b string) bool) string {
	if len(files) == 0 {
		return ""
	}
	for _, other := range publicationsByFile.Scan(r, storage.Range{Prefix: storage.Fields(fileKey(files[0]))}) {
		for _, theirs := range other.files() {
			if other.Path != path && slices.ContainsFunc(files, func(ours string) bool { return same(ours, theirs) }) {
				return other.Path
			}
		}
	}
	return ""
}

// TakenOver reports whether a file that path used to have is now another publication's.
func TakenOver(r storage.Reader, path string, files ...string) bool {
	return rival(r, path, files, func(a, b string) bool { return a == b }) != ""
}

// checkFiles refuses a publication that would overwrite the file of another.
func checkFiles(r storage.Reader, p, earlier *Publication) error {
	files := p.files()
	if earlier != nil && slices.Equal(files, earlier.files()) {
		return nil
	}
	if other := rival(r, p.Path, files, func(a, b string) bool { return content.FoldName(a) == content.FoldName(b) }); other != "" {
		return fault.Invalid.New("%s would be published to the same file as %s, at least where letter case is ignored; rename it, or deactivate the other", p.Path, other)
	}
	return nil
}
