package aem

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/wftui/wftui/core/site/content"
)

func readEditable(page *content.Node) (definition, error) {
	body := page.Child(content.ContentName)
	elements, err := readFlow(page.Find(flowPath), "", 0)
	if last := len(elements) - 1; last >= 0 && elements[last].kind == edge {
		elements = elements[:last]
	}
	return definition{
		title: property(body, "jcr:title"), description: property(body, "jcr:description"),
		settings: body, variables: body.Child("variables"), elements: elements,
	}, err
}

// readFlow reads the steps of the flow or of a branch. Their keys start with prefix.
func readFlow(flow *content.Node, prefix string, depth int) (elements []*element, err error) {
	if depth > maxSplitDepth {
		return nil, errTooDeep
	}
	for _, node := range flow.Children {
		e := readStep(node)
		if e.key = prefix + node.Name; e.kind == orSplit || e.kind == andSplit {
			if e.arms, err = readArms(node, e.key, depth); err != nil {
				return nil, err
			}
		}
		if e.kind != start {
			elements = append(elements, e)
		}
	}
	return elements, nil
}

// stockComponents gives the kinds of steps whose metadata names nothing, by the end of their resource type.
var stockComponents = map[string]element{
	"or":                          {kind: orSplit},
	"and":                         {kind: andSplit},
	"start":                       {kind: start},
	"end":                         {kind: edge, target: endKey},
	"process":                     {kind: process},
	"external_process":            {kind: externalProcess},
	"container":                   {kind: container},
	"participant":                 {kind: participant},
	"dialog_participant":          {kind: participant},
	"form_participant":            {kind: participant},
	"dynamic_participant":         {kind: dynamicParticipant},
	"goto":                        {kind: process, calls: gotoHandler},
	"noopprocess":                 {kind: process, calls: noopScript},
	"initiatorparticipantchooser": {kind: dynamicParticipant, calls: initiatorScript},
}

func readStep(node *content.Node) *element {
	meta, component := node.Child("metaData"), property(node, "sling:resourceType")
	e, isStock := stockComponents[path.Base(component)]
	switch i := slices.IndexFunc(stepKinds, func(k kind) bool { return property(meta, string(k)) != "" }); {
	case i >= 0:
		e = element{kind: stepKinds[i], calls: property(meta, string(stepKinds[i]))}
	case flag(node, "orSplit"):
		e = element{kind: orSplit}
	case !isStock:
		e = element{kind: process, calls: cmp.Or(component, node.Name)}
	}
	if e.kind != orSplit && e.kind != andSplit {
		e.title, e.description, e.meta = property(node, "jcr:title"), property(node, "jcr:description"), meta
	}
	if _, below, found := strings.Cut(e.get("TARGET_NODE_PATH"), flowPath+"/"); found {
		e.target = below
	}
	return &e
}

func readArms(split *content.Node, key string, depth int) (arms []*arm, err error) {
	branches := slices.DeleteFunc(slices.Clone(split.Children), func(n *content.Node) bool { return n.Name == "metaData" })
	// The editor saves no node for a branch that was left empty.
	declared, _ := strconv.Atoi(property(split, "branches"))
	for n := 1; len(branches) < min(declared, maxDeclaredBranches); n++ {
		if name := strconv.Itoa(n); split.Child(name) == nil {
			branches = append(branches, &content.Node{Name: name})
		}
	}
	for _, branch := range branches {
		setting := func(name string) string { return property(split, name+branch.Name) }
		a := &arm{
			name: setting("branchName"), isDefault: flag(split, "default"+branch.Name),
			rule: cmp.Or(setting("script"), setting("scriptPath"), setting("expression")),
		}
		if a.elements, err = readFlow(branch, key+"/"+branch.Name+"/", depth+1); err != nil {
			return nil, err
		}
		arms = append(arms, a)
	}
	return arms, nil
}

const maxDeclaredBranches = 100
