package content

import (
	"maps"
	"slices"
)

// JoinSets makes one edit of each run that sets different properties of one node, so that they make one revision.
func JoinSets(edits []Edit) []Edit {
	if len(edits) < 2 {
		return edits
	}
	joined := make([]Edit, 0, len(edits))
	var named map[string]bool // by the last of the joined, if that is a set
	for _, edit := range edits {
		if edit.Op != OpSet {
			joined, named = append(joined, edit), nil
			continue
		}
		names := slices.AppendSeq(slices.Clone(edit.Unset), maps.Keys(edit.Props))
		if named == nil || joined[len(joined)-1].Path != edit.Path || slices.ContainsFunc(names, func(name string) bool { return named[name] }) {
			joined, named = append(joined, Edit{Op: OpSet, Path: edit.Path, Props: Properties{}}), map[string]bool{}
		}
		last := &joined[len(joined)-1]
		maps.Copy(last.Props, edit.Props)
		last.Unset = append(last.Unset, edit.Unset...)
		for _, name := range names {
			named[name] = true
		}
	}
	return joined
}
