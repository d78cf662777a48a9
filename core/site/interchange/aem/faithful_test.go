package aem_test

import (
	"html"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/site/interchange/aem"
)

func TestAModelNeverPublishesWhatAEMWouldNot(t *testing.T) {
	const (
		idle     = `PROCESS="com.adobe.granite.workflow.core.process.NoOperationProcess" `
		stays    = `PROCESS_AUTO_ADVANCE="false" `
		absolute = `PARTICIPANT="system" timeoutHandler="com.day.cq.workflow.timeout.autoadvance.AbsoluteTimeAutoAdvancer" `
		yes      = `"function check() { return true; }" `
		maybe    = `"function check() { return workflowData.getPayload() != '/a'; }" `
	)
	rename := strings.NewReplacer("<or ", "<second ", "</or>", "</second>").Replace
	timed, version := stepXML("a", `PARTICIPANT="legal"`+advances), stepXML("v", `PROCESS="com.day.cq.wcm.workflow.process.CreateVersionProcess"`)
	ordered := `\{"variableName":"a","mappingType":"LITERAL","mappingValue":"1"},{"variableName":"b","mappingType":"VARIABLE","mappingValue":"a"}`
	for name, c := range map[string]struct {
		flow, want, unwanted string
		notReady             bool
	}{
		"no default route":           {flow: timed + splitXML("or", "", publish, drop), want: "stays open after its timeout", unwanted: "timeout:"},
		"no default among rules":     {flow: timed + splitXML("or", `script1=`+maybe, publish, drop), unwanted: "timeout:"},
		"a default with a rule":      {flow: timed + splitXML("or", `script1=`+maybe+`default2="true" script2=`+maybe, publish, drop), unwanted: "timeout:", notReady: true},
		"a delayed process":          {flow: stepXML("a", idle+stays+advances) + publish, want: "process: noop - title: Continue after a wait: 2h - title: publish"},
		"a team's delayed process":   {flow: stepXML("a", `PROCESS="com.example.A"`+advances) + publish, want: "wait: 2h"},
		"a delayed container":        {flow: stepXML("a", `CONTAINER="/var/workflow/models/c"`+advances) + publish, want: "container: c - title: Continue after a wait: 2h"},
		"a process that advances":    {flow: stepXML("a", idle+`PROCESS_AUTO_ADVANCE="true"`+advances) + publish, unwanted: "wait"},
		"a process that never does":  {flow: stepXML("a", idle+stays) + publish, want: "participant: administrators - title: publish"},
		"a delay before a choice":    {flow: stepXML("a", idle+stays+advances) + splitXML("or", "", publish, drop), want: "participant: administrators - or:", unwanted: "wait"},
		"a set time before a choice": {flow: stepXML("a", absolute) + splitXML("or", "", publish, drop), want: "participant: system - or:", unwanted: "wait"},
		"a set time, or else a day":  {flow: stepXML("a", absolute+`timeoutMillis="86400"`) + publish, want: `vars.at ?? vars.absoluteTime ?? (now() + duration("1d"))`},
		"the version that was made":  {flow: version + stepXML("a", absolute) + publish, want: "pin: true"},
		"a leading return true":      {flow: splitXML("or", `script1=`+yes+`script2=`+maybe, review, publish), want: "title: review when: 'true'"},
		"one ahead of the default":   {flow: splitXML("or", `script1=`+yes+`default2="true"`, review, publish), want: "route: publish when: 'false'"},
		"a choice across a join": {
			flow: splitXML("or", `script1=`+maybe, review, "") + rename(splitXML("or", "", publish, drop)),
			want: "title: Choose a route participant: administrators - or:", notReady: true,
		},
		"a method that is not offered": {flow: splitXML("or", `script1="function check() { return jcrSession.getNode('/a').getSharedSet(); }"`, review, ""), notReady: true},
		"a branch picks the preview":   {flow: splitXML("or", `script1=`+maybe, assign("agentId", "LITERAL", "preview"), "") + publish, want: `args: vars.agentId != "preview"`, notReady: true},
		"mappings in order":            {flow: stepXML("a", sets+`variableMappings="`+html.EscapeString(ordered)+`"`), want: "a: '1' - title: a process: set-variables args: b: ${vars.a}"},
	} {
		t.Run(name, func(t *testing.T) {
			converted, err := aem.ConvertFile("review.xml", editable(c.flow, ""))
			must(t, err)
			wantParts(t, converted.YAML, c.want)
			if c.unwanted != "" && strings.Contains(converted.YAML, c.unwanted) || c.notReady != (len(converted.Shortfalls) > 0) {
				t.Errorf("with the shortfalls %q, got:\n%s", converted.Shortfalls, converted.YAML)
			}
		})
	}
}

func TestOnlyAFieldBelowTheContentReachesThePayload(t *testing.T) {
	w, err := convert(t, map[string]string{
		"etc/workflow/models/m/.content.xml": editable(stepXML("review", `PARTICIPANT="legal" DIALOG_PATH="/apps/d"`)+splitXML("or", "", publish, drop), ""),
		"apps/d.xml": root(`jcr:primaryType="nt:unstructured"`, `<a name="note"/><b name="./other"/><c name="./jcr:content/metadata/dc:rights"/>
			<d name="./jcr:content/checked" value="yes" xtype="hidden"/>`),
	})
	must(t, err)
	wantParts(t, w.Models[0].YAML, "form: - name: note - name: other - name: dc:rights - or:",
		`metadata/dc:rights: ${vars["dc:rights"]}`, "checked: 'yes' - title: publish", "checked: 'yes' - title: drop")
}

func TestAScriptThatOnlyNamesSomebodyNeedsNoPlugin(t *testing.T) {
	for returned, want := range map[string]string{
		`"legal"`: "participant: legal",
		`workItem.getWorkflowData().getMetaDataMap().get("approver", "")`: "participant: ${vars.approver}",
		`isLate() ? "a" : "b"`: "chooser: /apps/choose.ecma",
	} {
		w, err := convert(t, map[string]string{
			"etc/workflow/models/m/.content.xml": editable(stepXML("review", `DYNAMIC_PARTICIPANT="/apps/choose.ecma"`), ""),
			"apps/choose.ecma":                   "// Who reviews\nfunction getParticipant() {\n  return " + returned + ";\n}\n",
		})
		must(t, err)
		wantParts(t, w.Models[0].YAML, want)
	}
}
