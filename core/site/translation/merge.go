package translation

import (
	"maps"
	"slices"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/prose"
	"github.com/wftui/wftui/core/site/translation/xliff"
)

// merger builds the copy that an accepted translation gives.
type merger struct {
	translated map[xliff.Place]content.Value
}

// merge returns a node of the original with its words translated, and with what the copy's editors have
// changed besides, such as another picture or a further component. A newer change of the original wins
// over theirs. Earlier is the node that the copy's was made from; it and present may be nil.
func (m merger) merge(path string, earlier, source, present *content.Node) *content.Node {
	merged := &content.Node{Name: source.Name, Type: source.Type, Props: content.Properties{}}
	maps.Copy(merged.Props, source.Props)
	if earlier != nil && present != nil {
		keepOwnProperties(merged.Props, earlier.Props, present.Props)
	}
	for name := range source.Props {
		value, isText := m.translated[xliff.Place{Path: path, Property: name}]
		if !isText {
			continue
		}
		merged.Props[name] = value
		// Hugo knows an entry without an identifier by its name, which others may give as their parent.
		if _, has := source.Props["identifier"]; !has && prose.IsMenuName(path, name) {
			merged.Props["identifier"] = source.Props[name]
		}
	}
	for _, child := range source.Children {
		if present != nil && present.Child(child.Name) == nil && isSame(earlier.Child(child.Name), child) {
			continue // the copy's editors have removed it
		}
		merged.Children = append(merged.Children, m.merge(path+"/"+child.Name, earlier.Child(child.Name), child, present.Child(child.Name)))
	}
	if earlier != nil && present != nil {
		for _, child := range present.Children {
			if earlier.Child(child.Name) == nil && source.Child(child.Name) == nil {
				merged.Children = append(merged.Children, child)
			}
		}
	}
	return merged
}

// keepOwnProperties gives each property that the original has not changed the value that the copy has.
func keepOwnProperties(source, earlier, present content.Properties) {
	for name, value := range present {
		if source[name].Equal(earlier[name]) {
			source[name] = value
		}
	}
	maps.DeleteFunc(source, func(name string, value content.Value) bool {
		_, kept := present[name]
		return !kept && value.Equal(earlier[name])
	})
}

func isSame(earlier, source *content.Node) bool {
	return earlier != nil && earlier.Name == source.Name && maps.EqualFunc(earlier.Props, source.Props, content.Value.Equal) &&
		slices.EqualFunc(earlier.Children, source.Children, isSame)
}
