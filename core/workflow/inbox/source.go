package inbox

import (
	"maps"
	"slices"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/workflow/catalog"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// instanceTexts returns what an instance's tasks are found by, apart from its page. A parent's or a child's
// model can make a variable secret too, so in a family all of them count as such here.
func instanceTexts(instance *flow.Instance, version *catalog.Version) (open, secrets []string) {
	open = []string{instance.Model, instance.Initiator.User}
	if !instance.Displaced { // see row.Moved
		open = append(open, instance.Payload)
	}
	if version != nil {
		open = append(open, version.Title)
	}
	alone := instance.Parent == 0 && len(instance.Children) == 0
	for _, name := range slices.Sorted(maps.Keys(instance.Variables)) {
		if value := instance.Variables[name]; alone && version != nil && !version.IsSecret(name, value) {
			open = append(open, value.String())
		} else {
			secrets = append(secrets, value.String())
		}
	}
	return open, secrets
}

// documentNumber returns that of an instance's payload, or 0. It reads no nodes.
func documentNumber(r storage.Reader, instance *flow.Instance) uint64 {
	if !instance.HasContent() {
		return 0
	}
	path, _ := content.Split(instance.Payload)
	if info := repository.Stat(r, path); info != nil {
		return info.Revision.Document
	}
	return 0
}

// page is what the index copies from a payload.
type page struct {
	priority string
	texts    []string
}

// readPage gives the title and properties of a payload's document, and those of the payload if that is a node inside.
func readPage(r storage.Reader, payload string) page {
	path, inner := content.Split(payload)
	root := repository.Node(r, path)
	if root == nil {
		return page{}
	}
	found := page{priority: shortPriority(root.Body().Props[byPriority].Text()), texts: []string{root.Title()}}
	nodes := []*content.Node{root.Body()}
	if node := root.Find(inner); node != nil && node.Body() != root.Body() {
		nodes = append(nodes, node)
	}
	for _, node := range nodes {
		for _, name := range slices.Sorted(maps.Keys(node.Props)) {
			found.texts = append(found.texts, node.Props[name].Items...)
		}
	}
	return found
}
