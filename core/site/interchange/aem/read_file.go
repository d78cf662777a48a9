package aem

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange"
	"github.com/wftui/wftui/core/workflow/model"
)

// IsModelFile reports whether a file is written in one of AEM's forms rather than in ours.
func IsModelFile(source string) bool {
	keys := jsonKeys(source)
	return strings.HasPrefix(trimmed(source), "<") || keys == nil && isJSONModel(source) ||
		keys["steps"] == nil && (keys["nodes"] != nil || keys[content.ContentName] != nil)
}

// ConvertFile converts one model: XML from a package, Sling JSON, or the JSON of AEM's workflow API.
func ConvertFile(name, source string) (*Model, error) {
	node, err := readFile(name, source)
	if err != nil {
		return nil, err
	}
	f := forms{id: fileID(name, node)}
	switch {
	case node.Child("nodes") != nil:
		f.runtime = placed{node, name}
	case node.Find("jcr:content/model/nodes") != nil:
		f.runtime = placed{node.Find("jcr:content/model"), name}
	}
	if node.Find(flowPath) != nil {
		f.editable = placed{node, name}
	} else if f.runtime.Node == nil {
		return nil, fault.Invalid.New("%s is not a workflow model: it has neither nodes and transitions, nor a %s", name, flowPath)
	}
	return f.convert(library{Package: &interchange.Package{}})
}

func readFile(name, source string) (*content.Node, error) {
	if isJSONModel(source) {
		node, err := readJSONModel(source)
		if err != nil {
			return nil, fault.Invalid.New("%s: %v", name, err)
		}
		return node, nil
	}
	return interchange.ReadNode(name, source)
}

// fileID prefers what a model's file says to where it lies, unless that is where AEM keeps models.
func fileID(name string, node *content.Node) string {
	name = strings.TrimSuffix(name, path.Ext(name))
	for _, suffix := range []string{".infinity", ".content", "/", "_jcr_content/model"} {
		name = strings.TrimSuffix(name, suffix)
	}
	if strings.Contains(name, modelFolder) {
		return modelID(name)
	}
	if name == "standard input" {
		name = ""
	}
	return cmp.Or(modelID(property(node, "id")), modelID(property(node.Child("metaData"), "cq:generatingPage")),
		modelID(strings.Trim(name, "./")), model.Slug(property(node, "title")), model.Slug(node.Title()))
}

func trimmed(source string) string { return strings.TrimLeft(source, "\ufeff \t\r\n") }

// jsonKeys is nil for anything but a JSON object.
func jsonKeys(source string) (keys data.Map) {
	if source == "" || json.Unmarshal([]byte(trimmed(source)), &keys) != nil {
		return nil
	}
	return keys
}

// isJSONModel holds even for one with a slip in its syntax.
var isJSONModel = regexp.MustCompile(`(?s)^[\x{feff}\s]*\{.*"nodes"\s*:\s*\[`).MatchString

// readJSONModel gives the JSON of AEM's workflow API the shape of a runtime model.
func readJSONModel(source string) (*content.Node, error) {
	var keys data.Map
	source = strings.TrimPrefix(source, "\ufeff")
	if syntax, failed := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(source), &keys)); failed {
		return nil, fmt.Errorf("line %d is not valid JSON: %w", 1+strings.Count(source[:syntax.Offset], "\n"), syntax)
	}
	runtime := nodeOf("", keys, 3) // down to metaData/variables/NAME
	for _, name := range []string{"nodes", "transitions"} {
		var items []data.Map
		if err := json.Unmarshal(keys[name], &items); err != nil {
			return nil, fmt.Errorf("its %s are not a list of objects", name)
		}
		folder := &content.Node{Name: name}
		for _, item := range items {
			folder.Children = append(folder.Children, nodeOf(item["id"].String(), item, 1))
		}
		runtime.Children = append(runtime.Children, folder)
	}
	return runtime, nil
}

// nodeOf reads an object, and those in it down to a depth.
func nodeOf(name string, object data.Map, depth int) *content.Node {
	node := &content.Node{Name: name, Props: content.Properties{}}
	for key, encoded := range object {
		if inner := jsonKeys(string(encoded)); inner != nil && depth > 0 {
			node.Children = append(node.Children, nodeOf(key, inner, depth-1))
		} else if value, err := content.FromJSON(encoded); err == nil {
			node.Props[key] = value
		}
	}
	return node
}
