package service_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/service/servicetest"
)

func TestEveryListRefusesANegativeLimit(t *testing.T) {
	w, lists := servicetest.New(t), 0
	for _, op := range api.All() {
		request := api.Request{Op: op}
		request.Params, request.Result = op.New()
		w.Must(json.Unmarshal([]byte(`{"limit": -1}`), request.Params))
		if encoded, _ := json.Marshal(request.Params); !strings.Contains(string(encoded), `"limit":-1`) || op == api.TryUpgrade.Spec {
			continue
		}
		lists++
		if err := w.Admin.Do(t.Context(), request); fault.CodeOf(err) != fault.Invalid || !strings.Contains(err.Error(), "negative") {
			t.Errorf("%s gives %v", op.Name, err)
		}
	}
	if lists == 0 {
		t.Fatal("found no list")
	}
}

func TestAListGoesOnOnlyFromACursorThatAListGave(t *testing.T) {
	w := newNewsroom(t)
	w.runToEnd("publish_example", page)
	w.runToEnd("publish_example", page)
	after := func(cursor string) (api.Page[api.Instance], error) {
		return api.ListInstances.Call(t.Context(), w.Admin, api.ListInstancesRequest{Paging: api.Paging{Limit: 1, After: cursor}})
	}
	first, err := after("")
	w.Must(err)
	if second, err := after(first.Next); err != nil || len(second.Items) != 1 || second.Items[0].ID == first.Items[0].ID {
		t.Errorf("the second page is %+v, %v", second, err)
	}
	for _, cursor := range []string{"garbage", "20", "?", first.Next[1:], first.Next[:len(first.Next)-1]} {
		if _, err := after(cursor); fault.CodeOf(err) != fault.Invalid {
			t.Errorf("the cursor %q gives %v", cursor, err)
		}
	}
}
