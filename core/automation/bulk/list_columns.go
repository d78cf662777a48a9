package bulk

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/model"
)

// List is a file of payloads. Its further columns can give each payload variables of its own.
type List struct {
	Payloads []string

	headings []string // by column; "" for that of the paths
	rows     []row    // one for each payload
}

// OwnVariables holds the variables that single payloads have, by payload.
type OwnVariables map[string]data.Map

// Columns finds the variable that each column stands for.
type Columns struct {
	Used     model.Variables
	Fallback data.Map             // what a blank cell leaves in force
	Check    func(data.Map) error // says why a payload cannot start with its variables
}

var headingSeparators = strings.NewReplacer(" ", "", "_", "", "-", "")

// variable returns the one that a heading names, in any letter case and with any spaces, or "" if the model has no use for it.
func (c Columns) variable(heading string) string {
	alike := func(name string) bool {
		return strings.EqualFold(headingSeparators.Replace(name), headingSeparators.Replace(heading))
	}
	switch i := slices.IndexFunc(c.Used.Names, alike); {
	case slices.Contains(c.Used.Names, heading):
		return heading
	case i >= 0:
		return c.Used.Names[i]
	case c.Used.Open:
		return heading
	default:
		return ""
	}
}

// checkSpelling refuses an unused heading that looks like a variable which nothing else gives a value.
// The run would go on without that variable, and `set` would remove a property from every page.
func (c Columns) checkSpelling(unused, given []string) error {
	const shortest = 4 // a shorter heading, such as "#" or "ID", is close to any short name
	unset := slices.DeleteFunc(slices.Clone(c.Used.Names), func(name string) bool {
		return slices.Contains(given, name) || !c.Fallback[name].IsNull()
	})
	for _, heading := range unused {
		name, found := text.Closest(headingSeparators.Replace(heading), unset)
		if found && len(heading) >= shortest {
			return fault.Invalid.New("the column %.100q looks like the variable %q, which has no value; correct the heading, or remove the column", heading, name)
		}
	}
	return nil
}

// Variables returns those of each payload, with a relative path applied as in Select, and the headings of the
// columns that are passed over.
func (l *List) Variables(columns Columns, relative string) (own OwnVariables, unused []string, err error) {
	names := map[int]string{} // by column
	for column, heading := range l.headings {
		switch name := columns.variable(heading); {
		case heading == "":
		case name == "":
			unused = append(unused, heading)
		case slices.Contains(slices.Collect(maps.Values(names)), name):
			return nil, nil, fault.Invalid.New("two columns stand for the variable %.100q; remove or rename one", name)
		default:
			names[column] = name
		}
	}
	if err := columns.checkSpelling(unused, slices.Collect(maps.Values(names))); err != nil {
		return nil, nil, err
	}
	if len(names) == 0 {
		return nil, unused, nil
	}
	own = OwnVariables{}
	for i, r := range l.rows {
		err := r.checkCells(len(l.headings), names)
		if err == nil {
			err = own.add(l.Payloads[i], relative, columns, r.variables(names, columns.Fallback), r)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("line %d: %w", r.line, err)
		}
	}
	return own, unused, nil
}

func (own OwnVariables) add(hit, relative string, columns Columns, variables data.Map, r row) error {
	payload, err := applyRelative(hit, relative)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(r.cells, func(cell string) bool { return !utf8.ValidString(cell) }) {
		return fault.Invalid.New("it is not UTF-8; save the list as UTF-8")
	}
	if earlier, repeated := own[payload]; repeated && !maps.EqualFunc(earlier, variables, slices.Equal[data.Value]) {
		return fault.Invalid.New("%s is listed before with other values, and a run takes each payload once", payload)
	}
	own[payload] = variables
	return columns.Check(variables)
}

// formulaErrors are what a spreadsheet shows, and saves, for a formula that has no result.
var formulaErrors = []string{"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!"}

// checkCells refuses a row whose values would be wrong ones.
func (r row) checkCells(width int, names map[int]string) error {
	for column, cell := range r.cells {
		switch {
		case column >= width && cell != "":
			return fault.Invalid.New("it has %d cells for %d headings; put a cell that holds a separator in quotes, or add a heading", len(r.cells), width)
		case names[column] != "" && slices.Contains(formulaErrors, cell):
			return fault.Invalid.New("the cell for %s holds the spreadsheet's error %s", names[column], cell)
		}
	}
	return nil
}

// variables gives a blank cell without a fallback as empty text. Left unset, it would have `set` remove a property.
func (r row) variables(names map[int]string, fallback data.Map) data.Map {
	variables := data.Map{}
	for column, name := range names {
		var cell string
		if column < len(r.cells) {
			cell = r.cells[column]
		}
		if cell != "" || fallback[name].IsNull() {
			variables[name] = data.Text(cell)
		}
	}
	return variables
}

// of returns the variables of some payloads in their order, or nil if no payload has any.
func (own OwnVariables) of(payloads []string) (variables []data.Map) {
	for i := 0; len(own) > 0 && i < len(payloads); i++ {
		variables = append(variables, own[payloads[i]])
	}
	return variables
}
