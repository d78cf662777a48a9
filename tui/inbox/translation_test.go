package inbox_test

import (
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/service/servicetest"
)

func TestATranslatorPastesTheXLIFFBack(t *testing.T) {
	const copied = "/content/site/fr/harbour"
	d := newDesk(t)
	translator := d.User("translator", "translators")
	servicetest.Call(d.Workspace, d.Admin, api.Start, api.StartRequest{
		Model: "translation", Payload: d.Page("/content/site/en/harbour", "Harbour"), Variables: data.Map{"language": data.Text("fr")},
	})
	blank := servicetest.Call(d.Workspace, translator, api.ExportXLIFF, api.NodeRequest{Path: copied}).Text

	d.console(translator).Press("X").See("Copied the XLIFF").
		Press("d").Paste(strings.Replace(blank, "<target>", "<target>Port", 1)).Press("ctrl+s").See("Completed")
	if title := d.Props(copied)["jcr:title"].String(); title != "Port" {
		t.Errorf("the copy's title is %q, want Port", title)
	}
}
