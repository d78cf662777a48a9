package live

import (
	"slices"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/publishing/public"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple fileUse
//msgp:ignore fileTable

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

// fileUse lists the publications whose files have one fileKey, which is nearly always just one.
type fileUse struct {
	Key   string
	Paths []string
}

// fileTable finds publications by their files. It is no index, for the reason that address is none.
type fileTable struct{ uses *storage.Table[fileUse] }

var (
	fileUsers       = fileTable{storage.NewTable("live file", func(u *fileUse) string { return u.Key })}
	stagedFileUsers = fileTable{storage.NewTable("live staged file", func(u *fileUse) string { return u.Key })}
)

func (t fileTable) paths(r storage.Reader, key string) []string {
	if use := t.uses.Get(r, key); use != nil {
		return use.Paths
	}
	return nil
}

// replace notes that one publication has taken the place of another at a path. Either may be nil.
func (t fileTable) replace(tx *storage.Tx, earlier, later *Publication) {
	was, is := earlier.fileKey(), later.fileKey()
	if was == is {
		return
	}
	if was != "" {
		t.set(tx, was, slices.DeleteFunc(slices.Clone(t.paths(tx, was)), func(path string) bool { return path == earlier.Path }))
	}
	if is != "" {
		t.set(tx, is, append(slices.Clip(t.paths(tx, is)), later.Path))
	}
}

func (t fileTable) set(tx *storage.Tx, key string, paths []string) {
	if len(paths) == 0 {
		t.uses.Delete(tx, key)
	} else {
		t.uses.Put(tx, &fileUse{Key: key, Paths: paths})
	}
}

// fileKey returns the key of a publication's files, or "" if it has none. It may be called on nil.
func (p *Publication) fileKey() string {
	if p == nil {
		return ""
	}
	if files := p.files(); len(files) > 0 {
		return fileKey(files[0])
	}
	return ""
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
		return other != nil && other.Path != path && slices.ContainsFunc(other.files(), func(theirs string) bool {
			return slices.ContainsFunc(files, func(ours string) bool { return same(ours, theirs) })
		})
	}
	key := fileKey(files[0])
	for _, other := range fileUsers.paths(r, key) {
		if clashes(publications.Get(r, other)) && (!staged || stagedPaths.Get(r, other) == nil) {
			return other
		}
	}
	if !staged {
		return ""
	}
	for _, other := range stagedFileUsers.paths(r, key) {
		if change := stagedPaths.Get(r, other); change != nil && clashes(change.Publication) {
			return other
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
// the asset's bytes at that place, and nothing below. A page is never such a part.
func IsInsideFile(r storage.Reader, path string) bool {
	for at := path; at != "/"; at = content.Parent(at) {
		if found := Publications.Get(r, at); found != nil && (found.IsPage || found.IsFile && at != path) {
			return !found.IsPage
		}
	}
	return false
}
