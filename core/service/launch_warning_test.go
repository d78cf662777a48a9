package service_test

import (
	"fmt"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/service/servicetest"
)

func TestTheWarningOfAFailedLaunchNamesThePayloadInItsCause(t *testing.T) {
	w := newNewsroom(t)
	w.protect(page, "request_for_activation")
	source := "{id: at-once, event: modified, model: publish_example, glob: /content/site/.*/jcr:content}"
	servicetest.Call(w.Workspace, w.Admin, api.SaveLauncher, api.LauncherSource{Source: source})
	edit := api.SetRequest{Path: page + "/jcr:content", Properties: data.Map{"text": data.Text("New")}}
	wantText(t, fmt.Sprint(servicetest.Call(w.Workspace, w.Admin, api.SetProperties, edit).Warnings), ": "+page+" is protected")
}
