package service_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/plugins/sdk"
)

func TestHistoryTellsAReorderingFromAMove(t *testing.T) {
	t.Parallel()
	w := servicetest.New(t)
	w.Page("/content/site/first", "First")
	page := w.Page("/content/site/second", "Second")
	servicetest.Call(w, w.Admin, api.MoveNode, api.MoveRequest{Path: page, To: page, Before: "first"})
	moved := servicetest.Call(w, w.Admin, api.MoveNode, api.MoveRequest{Path: page, To: "/content/site/third"})

	versions := servicetest.Call(w, w.Admin, api.ListVersions, api.NodeRequest{Path: moved.Path})
	if versions[0].Action != "moved" || versions[1].Action != "reordered" {
		t.Errorf("the revisions are %+v", versions)
	}
}

func TestAStepThatSetsManyPropertiesMakesFewRevisions(t *testing.T) {
	w := newNewsroom(t, sdk.Step("fill", "Set properties one by one", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
		for _, name := range []string{"a", "b", "c"} {
			job.Set(page+"/jcr:content", name, "set")
		}
		job.Set(page+"/jcr:content", "a", nil)
		job.Set(page+"/jcr:content", "d", "set")
		return nil
	}))
	count := func() int {
		return len(servicetest.Call(w.Workspace, w.Admin, api.ListVersions, api.NodeRequest{Path: page}))
	}
	before := count()
	w.request(` [{process: fill}]`)
	props := w.Props(page)
	wantEqual(t, fmt.Sprint(count()-before, props["a"].IsNull(), props["b"].IsText(), props["c"].IsText(), props["d"].IsText()), "2 true true true true")
}
