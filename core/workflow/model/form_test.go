package model_test

import (
	"strings"
	"testing"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/workflow/model"
)

func formTask(t *testing.T) model.Task {
	t.Helper()
	return parse(t, withSteps(`
- participant: editors
  form:
  - {name: reason, required: true}
  - {name: notes, type: Long_Text, save: payload, label: Notes}
  - {name: amount, type: integer}
  - {name: urgent, type: yes/no}
  - {name: launch, type: datetime}
  - {name: size, options: [Small, Large]}
`)).Steps[0].Task
}

func TestFieldsAreRead(t *testing.T) {
	expect(t, "fields", formTask(t).Form[:2], []model.Field{
		{Name: "reason", Type: model.TextField, Label: "reason", Required: true},
		{Name: "notes", Type: model.LongTextField, Label: "Notes", ToPayload: true},
	})
}

func TestValuesTakeTheirFieldsType(t *testing.T) {
	got, err := formTask(t).ParseForm(data.Map{
		"reason": data.Value("7"), "notes": data.Text("  "), "amount": data.Text(" 012 "), "urgent": data.Text("No"),
		"launch": data.Text("2027-03-01"), "size": data.Text("LARGE"),
	}, true)
	expect(t, "error", err, nil)
	expect(t, "values", got, data.Map{
		"reason": data.Text("7"), "amount": data.Value("12"), "urgent": data.Value("false"),
		"launch": data.Text("2027-03-01T00:00:00Z"), "size": data.Text("Large"),
	})
}

func TestEveryFaultInAFormIsReported(t *testing.T) {
	_, err := formTask(t).ParseForm(data.Map{
		"reasn": data.Text("x"), "notes": data.Value("[1]"), "amount": data.Text("NaN"), "urgent": data.Text("very"),
		"launch": data.Text("01/02/2027"), "size": data.Text("Huge"),
	}, true)
	if err == nil {
		t.Fatal("no error")
	}
	expect(t, "faults", strings.Split(err.Error(), "\n"), []string{
		`field "reason" is required`,
		`field "notes" takes a single value`,
		`field "amount": "NaN" is not a number; write it like 12 or 0.5`,
		`field "urgent": "very" is neither yes nor no`,
		`field "launch": "01/02/2027" is not a date; write it like 2027-03-01 or 2027-03-01 09:00 Europe/Berlin`,
		`field "size": "Huge" is not one of Small, Large`,
		`the task has no field "reasn"; did you mean "reason"?`,
	})
}

func TestRequiredFieldsCanBeWaived(t *testing.T) {
	got, err := formTask(t).ParseForm(nil, false)
	expect(t, "error", err, nil)
	expect(t, "values", len(got), 0)
}
