package repository

import (
	"cmp"
	"maps"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
)

func (w Writer) set(path string, edit content.Edit) error {
	node := Node(w.Tx, path)
	if node == nil {
		return NotFound(path)
	}
	changed := *node
	changed.Props = make(content.Properties, len(node.Props)+len(edit.Props))
	maps.Copy(changed.Props, node.Props)
	for _, name := range edit.Unset {
		delete(changed.Props, name)
	}
	for name, value := range edit.Props {
		if err := cmp.Or(checkProperty(name, value), node.CheckSettable(name)); err != nil {
			return fault.Invalid.New("%s: %v", path, err)
		}
		if name == content.PrimaryTypeProp {
			changed.Type = value.Text()
		} else {
			changed.Props[name] = keepingDate(node.Props[name], value)
		}
	}
	if err := content.CheckName(changed.Type); err != nil {
		return fault.Invalid.New("%s: bad node type: %v", path, err)
	}
	if changed.Type != node.Type || !maps.EqualFunc(changed.Props, node.Props, content.Value.Equal) {
		w.rewrite(path, func(*content.Node) *content.Node { return &changed })
	}
	return nil
}

// keepingDate lets a date stay one when it is replaced by a date's text, since JSON has no dates.
func keepingDate(old, value content.Value) content.Value {
	if old.Type == content.TypeDate && value.Type == content.TypeString && !value.List {
		if date, err := content.Parse(content.TypeDate, value.Text()); err == nil {
			return date
		}
	}
	return value
}

func checkProperty(name string, value content.Value) error {
	if err := content.CheckName(name); err != nil {
		return fault.Invalid.New("bad property name: %v", err)
	}
	if value.Type > content.TypeBinary || !value.List && len(value.Items) != 1 {
		return fault.Invalid.New("the property %s has no valid value", name)
	}
	return nil
}
