package interchange

import (
	"maps"
	"slices"
	"strings"
)

// Bounds on a symbolic link, as operating systems have them.
const (
	maxLinkBytes = 4096
	maxLinkHops  = 40
)

// followLinks turns each symbolic link below f into the file of the upload that it leads to, and returns
// the bytes that this adds. Nothing outside the upload is ever looked at.
func (f *folder) followLinks(skipped *warnings) (added uint64) {
	var linked []*file
	for _, name := range slices.Sorted(maps.Keys(f.links)) {
		hops := maxLinkHops
		switch target, _ := f.follow(name, &hops); {
		case target == nil || f.file(name) != nil:
			skipped.add("%s: skipped, since it is not a link to a file inside the upload", f.path+name)
		case target.mayBeSecret():
			skipped.add("%s: skipped, since it is a link to %s, which may hold a secret", f.path+name, target.relative())
		default:
			linked = append(linked, &file{folder: f, name: name, size: target.size, measure: target.measure, sum: target.sum, source: target.source, isExecutable: target.isExecutable})
			added += uint64(target.size)
		}
	}
	if linked != nil {
		f.files = append(f.files, linked...)
		slices.SortFunc(f.files, func(a, b *file) int { return strings.Compare(a.name, b.name) })
	}
	for _, sub := range f.folders {
		added += sub.followLinks(skipped)
	}
	return added
}

// follow returns the file or the folder at a relative path, or neither.
func (f *folder) follow(path string, hops *int) (found *file, _ *folder) {
	*hops--
	if *hops < 0 || path == "" || strings.HasPrefix(path, "/") {
		return nil, nil
	}
	for name := range strings.SplitSeq(path, "/") {
		if f == nil {
			return nil, nil
		}
		switch target, isLink := f.links[name]; {
		case name == "" || name == ".":
		case name == "..":
			f = f.parent
		case f.file(name) != nil:
			found, f = f.file(name), nil
		case isLink:
			found, f = f.follow(target, hops)
		default:
			f = f.folder(name)
		}
	}
	return found, f
}

// linkTarget returns "" for a link that cannot be read, which then leads nowhere.
func linkTarget(link *file) string {
	if link.findSize() != nil || link.size > maxLinkBytes {
		return ""
	}
	target, err := link.readAll(nil)
	if err != nil {
		return ""
	}
	return string(target)
}
