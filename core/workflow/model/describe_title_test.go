package model_test

import (
	"testing"

	"github.com/wftui/wftui/core/workflow/model"
)

func TestATasksTitleShowsNoExpression(t *testing.T) {
	loaded, err := model.Load([]byte("id: m\nsteps:\n  - participant: ${props.owner}\n"))
	if err != nil {
		t.Fatal(err)
	}
	if got := loaded.Steps[0].Title; got != "Task" {
		t.Errorf("the title is %q", got)
	}
}
