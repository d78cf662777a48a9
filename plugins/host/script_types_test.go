package host_test

import (
	"maps"
	"testing"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/fixtures/need"
	"github.com/wftui/wftui/plugins/host"
)

func TestWhatAScriptWritesBackKeepsItsType(t *testing.T) {
	need.Program(t, "python3")
	const page, script = "/content/page", `import wftui

@wftui.step("rewrite")
def rewrite(job):
    job.add("/content/copy", "nt:unstructured", job.props)
    job.set_props({**job.props, "doubled": job.props["doubled"] * 2, "retyped": "free"})
    body = job.payload + "/jcr:content"
    job.set(body, "inner", job.node(body)["props"]["inner"] + 1)

wftui.serve()
`
	f := newFixture(t, host.Settings{})
	must(f.Install(t.Context(), zipOf("plugin.yaml", "name: acme\nversion: 1\nscript: main.py", "main.py", script, "wftui.py", source("../script/python/wftui.py")), "acme"))
	want := content.Properties{
		"price": content.Double(2), "count": content.Long(2), "doubled": content.Double(1.5), "inner": content.Double(1), "retyped": content.Double(1),
		"sizes": must(content.FromJSON(data.Value("[1.0, 2.0]"))), "day": must(content.Parse(content.TypeDate, "2027-03-01")),
		"cost": must(content.Parse(content.TypeDecimal, "19.90")), "none": must(content.FromJSON(data.Value(`{"type":"Long","value":[]}`))),
	}
	must(0, f.content.Commit(content.Edit{Op: content.OpAdd, Path: page, Node: content.NewPage(maps.Clone(want))}))
	must(0, f.call(step.KindStep, "rewrite", step.Call{Payload: page}).err)
	for name, value := range want {
		if got := f.content.Content().Find("/content/copy").Props[name]; !got.Equal(value) {
			t.Errorf("the copy of %s is %v, want %v", name, got, value)
		}
	}
	want["doubled"], want["inner"], want["retyped"] = content.Double(3), content.Double(2), content.String("free")
	for name, value := range want {
		if got := f.content.Content().Document(page).Body().Props[name]; !got.Equal(value) {
			t.Errorf("%s is %v, want %v", name, got, value)
		}
	}
}
