// Package aem turns AEM's workflow models and launchers into ours. It does no I/O.
//
// Each of a model's three forms is read into a definition, which keeps AEM's terms. A converter then
// writes that as YAML, and notes whatever will not run as it did. docs/leaving-aem.md is the manual.
package aem

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/interchange"
	"github.com/wftui/wftui/core/workflow/model"
)

const (
	modelFolder    = "/workflow/models/"
	launcherFolder = "/workflow/launcher/config/"
	runtimeType    = "cq:WorkflowModel"
	launcherType   = "cq:WorkflowLauncher"
	modelPage      = "cq/workflow/components/pages/model"
	flowPath       = "jcr:content/flow"
)

// Workflows are the models and launchers of a package, in order of id.
type Workflows struct {
	Models    []*Model
	Launchers []*Launcher
	Warnings  []string // about the package; each model has its own notes
}

// Model is a converted model.
type Model struct {
	*model.Model
	YAML       string
	Notes      []string // where it will not do what it did in AEM
	EmptySteps []string // the titles of those that name nothing to call
	// Shortfalls are the notes, and whatever the importer adds, that keep it from being ready.
	Shortfalls []string
}

// Empty reports whether the package holds only content.
func (w *Workflows) Empty() bool { return len(w.Models)+len(w.Launchers) == 0 }

// Imported is the content that is already in a workspace. Teams ship scripts and dialogs in another
// package than the models that use them.
type Imported interface {
	Tree(path string) *content.Node
	Text(path string) (text string, found bool)
}

// Convert finds the workflows in a package. One that is broken fails them all. earlier may be nil.
func Convert(p *interchange.Package, earlier Imported) (*Workflows, error) {
	found, err := survey(library{p, earlier})
	if err != nil {
		return nil, err
	}
	w := &Workflows{}
	for _, forms := range found.pairs() {
		converted, err := forms.convert(found.library)
		if err != nil {
			return nil, err
		}
		w.Models = append(w.Models, converted)
	}
	for _, id := range slices.Sorted(maps.Keys(found.launchers)) {
		converted, err := convertLauncher(id, found.launchers[id])
		if err != nil {
			return nil, err
		}
		w.Launchers = append(w.Launchers, converted...)
	}
	w.Warnings = found.warnings
	return w, nil
}

// placed is a node of the package.
type placed struct {
	*content.Node
	path string
}

// findings are a package's workflow nodes, by id.
type findings struct {
	library
	runtimes, editables, launchers map[string]placed
	warnings                       []string
}

func survey(p library) (*findings, error) {
	f := &findings{library: p, runtimes: map[string]placed{}, editables: map[string]placed{}, launchers: map[string]placed{}}
	for path, node := range p.Root.Walk(p.Path) {
		_, switches := node.Props["enabled"]
		switch {
		case node.Type == launcherType, switches && strings.HasSuffix(content.Parent(path)+"/", launcherFolder):
			f.keep(f.launchers, idBelow(launcherFolder, path), placed{node, path})
		case node.Type == runtimeType && node.Child("flow") == nil: // with a flow, it is the jcr:content of an editable model
			f.keep(f.runtimes, modelID(path), placed{node, path})
		case !strings.Contains(path, modelFolder):
		case node.Find(flowPath) != nil:
			f.keep(f.editables, modelID(path), placed{node, path})
		case property(node.Child(content.ContentName), "sling:resourceType") == modelPage && node.Find("jcr:content/model") == nil:
			f.warnings = append(f.warnings, path+" is left out, since the package has none of its steps")
		case isJSONModel(p.Texts[path]):
			runtime, err := readJSONModel(p.Texts[path])
			if err != nil {
				return nil, fault.Invalid.New("%s: %v", path, err)
			}
			f.keep(f.runtimes, modelID(strings.TrimSuffix(path, ".json")), placed{runtime, path})
		}
	}
	return f, nil
}

// keep adds a node, unless it is overlaid by one with its id.
func (f *findings) keep(byID map[string]placed, id string, node placed) {
	if other, taken := byID[id]; taken {
		if precedence(other.path) > precedence(node.path) {
			node, other = other, node
		}
		f.warnings = append(f.warnings, fmt.Sprintf("%s is left out, since %s has the same id", other.path, node.path))
	}
	byID[id] = node
}

func precedence(path string) int {
	return slices.IndexFunc([]string{"/libs", "/apps", "/etc", "/conf", "/var"}, func(root string) bool { return content.Within(path, root) })
}

// pairs joins each runtime model with the page that it was generated from.
func (f *findings) pairs() (pairs []forms) {
	alone := maps.Clone(f.editables)
	for id, runtime := range f.runtimes {
		page := id
		if generating := modelID(property(runtime.Child("metaData"), "cq:generatingPage")); f.editables[generating].Node != nil {
			page = generating
		}
		pairs = append(pairs, forms{id: id, runtime: runtime, editable: f.editables[page]})
		delete(alone, page)
	}
	for id, editable := range alone {
		if other, taken := f.runtimes[id]; taken {
			f.warnings = append(f.warnings, fmt.Sprintf("%s is left out, since %s has the same id", editable.path, other.path))
		} else {
			pairs = append(pairs, forms{id: id, editable: editable})
		}
	}
	slices.SortFunc(pairs, func(a, b forms) int { return cmp.Compare(a.id, b.id) })
	return pairs
}

var notInID = regexp.MustCompile(`[^\pL\pM\pN_./-]+`)

// modelID returns the id of the model that has a node at path.
func modelID(path string) string {
	path, _, _ = strings.Cut(path, "/"+content.ContentName)
	return idBelow(modelFolder, path)
}

// idBelow returns the part of path below a folder, or else its last name, as an id.
func idBelow(folder, path string) string {
	_, id, found := strings.Cut(path, folder)
	if !found {
		id = path[strings.LastIndex(path, "/")+1:]
	}
	return notInID.ReplaceAllString(strings.Trim(id, "/"), "-")
}
