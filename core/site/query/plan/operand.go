package plan

import (
	"fmt"
	"slices"
	"strings"
)

// Attribute is what an operand reads from a node.
type Attribute string

// The attributes of a node.
const (
	Property  Attribute = "property"
	Name      Attribute = "name"
	LocalName Attribute = "localname"
	Path      Attribute = "path"
	Score     Attribute = "score"    // the same for all nodes: matches are not ranked
	Computed  Attribute = "computed" // an excerpt or a facet, which has no bearing on what is selected
)

// Function changes the values of an operand.
type Function string

// The functions.
const (
	Lower  Function = "lower"
	Upper  Function = "upper"
	Length Function = "length"
	First  Function = "first"
)

// Wildcard stands for any child in Operand.Via, and for any property in Operand.Name.
const Wildcard = "*"

// Operand reads values from a node, or from nodes near it.
type Operand struct {
	Attribute Attribute
	Via       []string   // the way to the node that has the property: names, Wildcard or ".."
	Name      string     // of the property
	Functions []Function // innermost first
}

// PropertyAt returns the operand for a relative path such as jcr:content/jcr:title.
func PropertyAt(relative string) Operand {
	switch relative {
	case "jcr:path":
		return Operand{Attribute: Path}
	case "jcr:score":
		return Operand{Attribute: Score}
	}
	names := strings.Split(relative, "/")
	last := len(names) - 1
	via := slices.DeleteFunc(names[:last:last], func(name string) bool { return name == "." })
	return Operand{Attribute: Property, Via: via, Name: names[last]}
}

// Apply returns f of o.
func (o Operand) Apply(f Function) Operand {
	o.Functions = append(slices.Clip(o.Functions), f)
	return o
}

// Is reports whether o reads that attribute and leaves it unchanged.
func (o Operand) Is(attribute Attribute) bool {
	return o.Attribute == attribute && len(o.Functions) == 0
}

func (o Operand) String() string {
	s := string(o.Attribute) + "()"
	if o.Name != "" {
		s = "[" + strings.Join(append(slices.Clip(o.Via), o.Name), "/") + "]"
	}
	for _, f := range o.Functions {
		s = fmt.Sprintf("%s(%s)", f, s)
	}
	return s
}
