package aem_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/site/interchange/aem"
)

func TestGraphs(t *testing.T) {
	const ends = "s:START e:END "
	for name, c := range map[string]struct{ nodes, transitions, want string }{
		"a split":       {"a:PARTICIPANT o:OR_SPLIT j:OR_JOIN b:PROCESS c:PROCESS", "s>a a>o o>b o>j b>j j>c c>e", "- route: b steps: - title: b process: b - route: Continue steps: [] - title: c"},
		"a back edge":   {"a:PARTICIPANT b:PROCESS c:PROCESS", "s>a a>b a>c b>a c>e", "process: b - goto: a - route: c"},
		"an early end":  {"a:PARTICIPANT o:OR_SPLIT j:OR_JOIN b:PROCESS c:PROCESS", "s>a a>o o>b o>j b>e j>c c>e", "process: b - goto: end"},
		"no join":       {"a:PARTICIPANT b:PROCESS c:PROCESS d:PROCESS", "s>a a>b a>c b>d c>d d>e", "process: c - goto: d"},
		"a stray step":  {"a:PROCESS b:PROCESS", "s>a a>e", `"b" is left out`},
		"a novel kind":  {"a:ROBOT", "s>a a>e", "process: ROBOT"},
		"a lost node":   {"a:PROCESS", "s>a a>x", `review.json cannot be converted: its transition from "a" to "x"`},
		"a tight loop":  {"a:PROCESS", "s>a a>a", "loops for ever"},
		"a doubled id":  {"a:PROCESS a:PROCESS", "s>a", `two of its nodes have the id "a"`},
		"a join's loop": {"j:OR_JOIN", "s>j j>j", "not in the model"},
	} {
		t.Run(name, func(t *testing.T) {
			converted, err := aem.ConvertFile("review.json", graphJSON(t, ends+c.nodes, c.transitions))
			if err != nil {
				wantParts(t, err.Error(), c.want)
			} else {
				wantParts(t, converted.YAML, c.want)
			}
		})
	}
}

// runtime is the other form of review + splitXML("or", …, publish, drop).
func runtime(metadata, dropHandler string) string {
	var transitions strings.Builder
	for pair := range strings.FieldsSeq("01 12 24 43 25 53 36") {
		fmt.Fprintf(&transitions, `<t%s from="node%c" to="node%c" rule="\0"/>`, pair, pair[0], pair[1])
	}
	return root(`jcr:primaryType="cq:WorkflowModel" title="Review"`, `<metaData `+metadata+`/><nodes jcr:primaryType="nt:unstructured">
		<node0 type="START"/><node1 type="PARTICIPANT" title="review"><metaData PARTICIPANT="legal"/></node1>
		<node2 type="OR_SPLIT"/><node3 type="OR_JOIN"/><node4 type="PROCESS" title="publish"><metaData `+activation+`/></node4>
		<node5 type="PROCESS" title="drop"><metaData PROCESS="`+dropHandler+`"/></node5><node6 type="END"/>
		</nodes><transitions jcr:primaryType="nt:unstructured">`+transitions.String()+`</transitions>`)
}

func TestTwoFormsAreOneModel(t *testing.T) {
	for handler, want := range map[string][]string{
		"com.example.Drop":  {"transient: true", "route: Approve steps: - title: publish", "route: Reject"},
		"com.example.Other": {"process: com.example.Other", `the settings differ for the step "drop"`},
	} {
		w, err := convert(t, map[string]string{
			"var/workflow/models/site/review.xml":                   runtime(`transient="true" cq:generatingPage="/conf/site/settings/workflow/models/draft/jcr:content"`, handler),
			"conf/site/settings/workflow/models/draft/.content.xml": editable(review+splitXML("or", `branchName1="Approve" branchName2="Reject"`, publish, drop), ""),
		})
		must(t, err)
		if len(w.Models) != 1 || w.Models[0].ID != "site/review" || (len(w.Models[0].Notes) == 0) != (handler == "com.example.Drop") {
			t.Fatalf("got %d models, the first being:\n%s", len(w.Models), w.Models[0].YAML)
		}
		wantParts(t, w.Models[0].YAML, want...)
	}
}

func TestScriptsDialogsAndJSONComeFromThePackage(t *testing.T) {
	w, err := convert(t, map[string]string{
		"etc/workflow/models/review/.content.xml": editable(stepXML("review", `PARTICIPANT="legal" DIALOG_PATH="/apps/site/dialog"`)+
			stepXML("back", jumps+`scriptPath="/etc/workflow/scripts/again.ecma"`), ""),
		"etc/workflow/models/tag.json":     graphJSON(t, "s:START a:PROCESS", "s>a"),
		"libs/workflow/scripts/again.ecma": "\ufefffunction check() {\r\n  return false;\r\n}\r\n",
		"apps/site/dialog.xml": root(`jcr:primaryType="nt:unstructured"`, `
			<a name="./jcr:content/due" fieldLabel="Due" required="{Boolean}true" sling:resourceType="granite/ui/components/coral/foundation/form/datepicker"/>
			<b name="./due@TypeHint"/><c name="./verdict" xtype="selection"><options><x value="ok"/><y value="bad"/></options></c>`),
	})
	must(t, err)
	wantParts(t, w.Models[0].YAML, "function check() { return false; }",
		"- name: due type: date label: Due required: true save: payload - name: verdict type: choice options: [ok, bad]")
	wantParts(t, w.Models[1].YAML, "id: tag", "process: a")
}

func TestAFileGivesTheSameModelHoweverItIsSaved(t *testing.T) {
	for name, source := range map[string]string{"review.xml": runtime("", "com.example.Drop"), "review.json": graphJSON(t, "s:START a:PROCESS", "s>a")} {
		clean, err := aem.ConvertFile(name, source)
		must(t, err)
		saved := "\ufeff\r\n" + strings.ReplaceAll(source, "\n", "\r\n")
		if converted, err := aem.ConvertFile("export/"+name, saved); err != nil || converted.YAML != clean.YAML || !aem.IsModelFile(saved) {
			t.Errorf("%s: got %v, %v", name, converted, err)
		}
	}
}

func TestASlipInJSONIsNamed(t *testing.T) {
	const source = "{\"nodes\": [],\n\"transitions\": [],\n}"
	_, err := aem.ConvertFile("review.json", source)
	if wantParts(t, fmt.Sprint(err), "review.json: line 3 is not valid JSON"); !aem.IsModelFile(source) {
		t.Error("it was taken for one of ours")
	}
}

func TestLaunchers(t *testing.T) {
	const (
		folder = "/settings/workflow/launcher/config/"
		whole  = `jcr:primaryType="cq:WorkflowLauncher" eventType="{Long}16" nodetype="nt:file" workflow="/var/workflow/models/site/review" `
	)
	w, err := convert(t, map[string]string{
		"libs" + folder + "on edit.xml": root(whole+`glob="/overlaid"`, ""),
		"conf/global" + folder + "on edit.xml": root(whole+`glob="/content/((?!/old).)*" runModes="author,stage" condition="a==1" conditions="[\0,b!=]"
			excludeList="x, event-user-data:y" features="[]" disabledFeatures="[z]"`, ""),
		"conf/global" + folder + "stock.xml": root(`enabled="{Boolean}false"`, ""),
	})
	must(t, err)
	written, err := w.Launchers[0].File()
	must(t, err)
	wantParts(t, written, "id: on-edit event: modified node_type: nt:file glob: /content/((?!/old).)* model: site/review run_modes: [author, stage] "+
		"disabled_features: [z] conditions: - a==1 - b!= exclude: - x - event-user-data:y enabled: true")
	wantParts(t, strings.Join(w.Warnings, "\n"), "/libs"+folder+"on edit is left out")
	if len(w.Launchers) != 2 || !w.Launchers[1].OnlyDisables {
		t.Errorf("got %+v", w.Launchers)
	}
	_, err = convert(t, map[string]string{"conf/global" + folder + "bad.xml": root(whole+`glob="/content/("`, "")})
	wantParts(t, fmt.Sprint(err), "/conf/global"+folder+"bad: ")
}

func TestALauncherOfSeveralEventsBecomesOneForEach(t *testing.T) {
	for eventType, want := range map[string]string{"{Long}17": "[l created l-modified modified]", "28": "[l modified]", "NODE_REMOVED": "[l removed]"} {
		w, err := convert(t, map[string]string{
			"conf/global/settings/workflow/launcher/config/l.xml": root(`jcr:primaryType="cq:WorkflowLauncher" glob="/content" workflow="m" eventType="`+eventType+`"`, ""),
		})
		must(t, err)
		var got []string
		for _, l := range w.Launchers {
			got = append(got, l.ID, string(l.Event))
		}
		wantParts(t, fmt.Sprint(got), want)
	}
}
