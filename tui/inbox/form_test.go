package inbox_test

import (
	"fmt"
	"testing"
)

func TestAHalfFilledFormSurvivesNewTasksAResizeAndADroppedConnection(t *testing.T) {
	d := newDesk(t)
	survey := d.request("survey", "Harbour", nil)
	console := d.console(d.reviewer).Press("d").Type("New quay").Press("tab").Type("one").Press("enter").Type("two").Press("tab").Type("12x")

	d.requests(10)
	console.See("Inbox 11").Resize(160, 48).See("New quay", "one", "two", "12x").Resize(50, 12).See("12x").HangUp()

	d.console(d.reviewer).See("draft").Press("d").See("New quay", "│ one", "│ two", "12x")
	d.console(d.colleague).Press("d").SeeNo("New quay")
	if after := d.Show(survey.ID); len(after.Waiting) != 1 || len(after.Variables) != 0 || !d.Props(survey.Payload)["headline"].IsNull() {
		t.Errorf("the draft was submitted: %+v", after)
	}
}

func TestFieldsAreCheckedInPlaceAndArriveTyped(t *testing.T) {
	d := newDesk(t)
	survey := d.request("survey", "Harbour", nil)
	console := d.console(d.reviewer).Press("d", "tab", "tab").Type("12x").Press("tab").See(`"12x" is not a number`)
	console.Type("1/2/27").Press("ctrl+s").See("This is required", "is not a date")

	console.Type("New quay").Press("tab", "tab", "backspace", "tab", "ctrl+u").Type("2027-04-01").Press("tab", "y", "tab", "p", "ctrl+s")
	console.See("Completed: Harbour")

	got := fmt.Sprint(d.Show(survey.ID).Variables.Native(), d.Props(survey.Payload)["headline"])
	if want := "map[budget:12 channel:print embargo:2027-04-01T00:00:00Z urgent:true] New quay"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
