package wire

import (
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/contract"
	"github.com/wftui/wftui/plugins/internal/batch"
)

func encodeFailure(err error) *contract.Failure {
	if err == nil {
		return nil
	}
	return &contract.Failure{Message: batch.Remark(err.Error()), Permanent: step.IsPermanent(err)}
}

func encodeNode(node *content.Node) *contract.Node {
	if node == nil {
		return nil
	}
	encoded := new(nodeEncoder).encode(node)
	encoded.Children = batch.Each(node.Children, encodeNode)
	return encoded
}

// nodeEncoder encodes a node without its children. The result is valid until it encodes the next.
type nodeEncoder struct {
	node       contract.Node
	properties []contract.Property
}

func (e *nodeEncoder) encode(node *content.Node) *contract.Node {
	if len(e.properties) < len(node.Props) {
		e.properties = make([]contract.Property, len(node.Props))
	}
	encoded := e.node.Properties[:0]
	for name, value := range node.Props {
		property := &e.properties[len(encoded)]
		property.Name, property.Type, property.List, property.Items, property.Size = name, "", value.List, value.Items, value.Size
		if value.Type != content.TypeString {
			property.Type = value.Type.String()
		}
		encoded = append(encoded, property)
	}
	e.node = contract.Node{Id: node.ID[:], Name: node.Name, Type: node.Type, Properties: encoded, Children: e.node.Children[:0]}
	return &e.node
}

func encodeBinary(binary content.Binary) *contract.Binary {
	return &contract.Binary{Sha256: binary.Hash, Size: binary.Size}
}
