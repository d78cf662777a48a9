package interchange

import (
	"io"
	"maps"
	"slices"
	"strings"
)

// Bounds on a symbolic link, as operating systems have them.
const (
	maxLinkBytes = 4096
	maxLinkHops  = 40
)

// followLinks turns each symbolic link below f into the file of the zip that it leads to, as the import
// of a folder does, and returns the bytes that this adds. Nothing outside the zip is ever looked at.
func (f *folder) followLinks(skipped *warnings) (added uint64) {
	for _, name := range slices.Sorted(maps.Keys(f.links)) {
		hops := maxLinkHops
		if file, _ := f.follow(name, &hops); file != nil {
			f.files[name] = source{name: f.name + name, size: file.size, open: file.open}
			added += file.size
		} else {
			skipped.add("%s: skipped, since it is not a link to a file inside the zip", f.name+name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.folders)) {
		added += f.folders[name].followLinks(skipped)
	}
	return added
}

// follow returns the file or the folder at a relative path, or neither.
func (f *folder) follow(path string, hops *int) (file *source, _ *folder) {
	if *hops--; *hops < 0 || path == "" || strings.HasPrefix(path, "/") {
		return nil, nil
	}
	for name := range strings.SplitSeq(path, "/") {
		if f == nil {
			return nil, nil
		}
		found, isFile := f.files[name]
		switch target, isLink := f.links[name]; {
		case name == "" || name == ".":
		case name == "..":
			f = f.parent
		case isFile:
			file, f = &found, nil
		case isLink:
			file, f = f.follow(target, hops)
		default:
			f = f.folders[name]
		}
	}
	return file, f
}

// linkTarget returns "" for a link that cannot be read, which then leads nowhere.
func linkTarget(link source) string {
	opened, err := link.open()
	if err != nil {
		return ""
	}
	defer opened.Close()
	target, err := io.ReadAll(io.LimitReader(opened, maxLinkBytes))
	if err != nil || link.size > maxLinkBytes {
		return ""
	}
	return string(target)
}
