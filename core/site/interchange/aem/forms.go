package aem

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/fault"
)

// forms are the nodes that define one model. One of the two may be absent.
type forms struct {
	id                string
	runtime, editable placed
}

// convert takes the runtime form, which is what ran, with the branch names that only the other has.
func (f forms) convert(from library) (converted *Model, err error) {
	defer func() {
		if err != nil {
			err = fault.Invalid.New("the model in %s cannot be converted: %v", cmp.Or(f.runtime.path, f.editable.path), err)
		}
	}()
	var edited definition
	if f.editable.Node != nil {
		if edited, err = readEditable(f.editable.Node); err != nil {
			return nil, err
		}
	}
	if f.runtime.Node == nil {
		return newConverter(f.id, edited, from).model()
	}
	ran, unreachable, err := readRuntime(f.runtime.Node)
	if err != nil {
		return nil, err
	}
	borrowNames(splits(ran.elements), splits(edited.elements))
	ran.variables = cmp.Or(ran.variables, edited.variables)
	c := newConverter(f.id, ran, from)
	for _, title := range unreachable {
		c.note(title, "is left out, since no transition leads to it")
	}
	if f.editable.Node != nil {
		c.compare(newConverter(f.id, edited, from).file)
	}
	return c.model()
}

func splits(elements []*element) (all []*element) {
	for _, e := range elements {
		if len(e.arms) > 0 {
			all = append(all, e)
		}
		for _, a := range e.arms {
			all = append(all, splits(a.elements)...)
		}
	}
	return all
}

// borrowNames names only the branches that start alike in both forms: by position alone, a reordered
// "Approve" could come to reject.
func borrowNames(ran, edited []*element) {
	for i, split := range ran[:min(len(ran), len(edited))] {
		unused := map[string][]*arm{}
		for _, a := range edited[i].arms {
			unused[a.opening()] = append(unused[a.opening()], a)
		}
		for _, a := range split.arms {
			if alike := unused[a.opening()]; len(alike) > 0 {
				a.name, unused[a.opening()] = cmp.Or(a.name, alike[0].name), alike[1:]
			}
		}
	}
}

func (a *arm) opening() string {
	if len(a.elements) == 0 {
		return ""
	}
	first := a.elements[0]
	return strings.Join([]string{first.title, first.calls, first.get(argumentsKey)}, "\n")
}

// part is a step or a branch without what it holds, for comparing.
type part struct{ label, settings string }

func outline(steps []*step) (parts []part) {
	add := func(label string, settings any) {
		encoded, _ := json.Marshal(settings) // strings and finite numbers always encode
		parts = append(parts, part{label, string(encoded)})
	}
	for _, s := range steps {
		bare := *s
		bare.ID, bare.Instructions, bare.Or, bare.And = "", "", nil, nil
		if len(s.Or)+len(s.And) > 0 {
			add("a split", len(s.Or) > 0)
		} else {
			add(fmt.Sprintf("the step %q", cmp.Or(s.Title, s.Process, s.External, s.Participant, s.Chooser, s.Container, s.Goto, "wait")), bare)
		}
		for i, b := range slices.Concat(s.Or, s.And) {
			bare := *b
			bare.Steps = nil
			label := fmt.Sprintf("the branch %q", cmp.Or(b.Route, b.Title, fmt.Sprint(i+1)))
			bare.Default = false
			if add(label, bare); b.Default {
				add(label+" as the default", nil)
			}
			parts = append(parts, outline(b.Steps)...)
		}
	}
	return parts
}

// compare notes how the editable form differs from the one being imported.
func (c *converter) compare(edited file) {
	ours, theirs := outline(c.file.Steps), outline(edited.Steps)
	if slices.Equal(ours, theirs) {
		return
	}
	onlyOurs, onlyTheirs := lacking(ours, theirs), lacking(theirs, ours)
	var changed []string
	for label := range onlyOurs {
		if onlyTheirs[label] {
			changed = append(changed, label)
			delete(onlyOurs, label)
			delete(onlyTheirs, label)
		}
	}
	var differences []string
	describe := func(how string, labels []string) {
		if len(labels) > 0 {
			differences = append(differences, how+strings.Join(slices.Sorted(slices.Values(labels)), ", "))
		}
	}
	describe("the settings differ for ", changed)
	describe("only the runtime form has ", slices.Collect(maps.Keys(onlyOurs)))
	describe("only the editable form has ", slices.Collect(maps.Keys(onlyTheirs)))
	c.notes = append(c.notes, "its two forms differ, and the runtime form was taken: "+
		cmp.Or(strings.Join(differences, "; "), "the steps are in another order"))
}

// lacking returns the labels of the parts that others do not have.
func lacking(parts, others []part) map[string]bool {
	labels, counts := map[string]bool{}, map[part]int{}
	for _, p := range others {
		counts[p]++
	}
	for _, p := range parts {
		if counts[p]--; counts[p] < 0 {
			labels[p.label] = true
		}
	}
	return labels
}
