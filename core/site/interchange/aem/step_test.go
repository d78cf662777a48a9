package aem_test

import (
	"fmt"
	"html"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/site/interchange/aem"
	"github.com/wftui/wftui/core/workflow/model"
)

const (
	jumps      = `PROCESS="com.adobe.granite.workflow.core.process.GotoProcess" TARGET_NODE_PATH="/moved/jcr:content/flow/review" `
	sets       = `PROCESS="com.adobe.granite.workflow.core.process.SetVariableProcess" `
	advances   = ` timeoutHandler="com.day.cq.workflow.timeout.autoadvance.AutoAdvancer" timeoutMillis="7200"`
	activation = `PROCESS="com.day.cq.wcm.workflow.process.ActivatePageProcess"`
)

var review, publish, drop = stepXML("review", `PARTICIPANT="legal"`), stepXML("publish", activation), stepXML("drop", `PROCESS="com.example.Drop"`)

func assign(name, kind, value string) string {
	mapping := fmt.Sprintf(`\{"variableName":%q,"mappingType":%q,"mappingValue":%q}`, name, kind, value)
	return stepXML("assign", sets+`variableMappings="`+html.EscapeString(mapping)+`"`)
}

func TestSteps(t *testing.T) {
	for name, c := range map[string]struct {
		flow string
		want []string
	}{
		"a team's handler":  {stepXML("a", `PROCESS="com.example.Tag" PROCESS_ARGS="a=${b}"`), []string{"process: com.example.Tag args: a=${b}"}},
		"its settings":      {stepXML("a", `PROCESS="com.example.Tag" to="${b}" tags="[x,007]"`), []string{"- '007'", "to: $${b}"}},
		"a command line":    {stepXML("a", `PROCESS="com.day.cq.dam.core.process.CommandLineProcess" COMMANDS="[convert a b,clamscan a]"`), []string{"process: com.day.cq.dam.core.process.CommandLineProcess"}},
		"no handler":        {`<a jcr:title="a" sling:resourceType="cq/workflow/components/model/process"/>`, []string{"title: a (no handler) process: noop", `"a" does nothing`}},
		"a team's widget":   {`<a sling:resourceType="example/steps/tag"/>`, []string{"process: example/steps/tag"}},
		"no steps":          {"", []string{"process: noop"}},
		"a user's home":     {stepXML("a", `PARTICIPANT="/home/users/e/editor" DO_NOTIFY="{Boolean}true" workflowStage="Check"`), []string{"stage: Check participant: editor notify: true"}},
		"the initiator":     {stepXML("a", `DYNAMIC_PARTICIPANT="/etc/workflow/scripts/initiator-participant-chooser.ecma"`), []string{"participant: $initiator"}},
		"a container":       {stepXML("a", `CONTAINER="/etc/workflow/models/site/child/jcr:content/model"`), []string{"container: site/child"}},
		"an outside job":    {stepXML("a", `EXTERNAL_PROCESS="com.example.Job" period="30" timeout="3600"`), []string{"external: com.example.Job poll: 30s timeout: {after: 1h, fail: true}"}},
		"a timeout":         {stepXML("a", `PARTICIPANT="legal"`+advances), []string{"{after: 2h, route: Continue} - or: - route: Continue"}},
		"its default route": {stepXML("a", `PARTICIPANT="legal"`+advances) + splitXML("or", `default2="true"`, publish, drop), []string{"{after: 2h, route: drop}"}},
		"a team's timeout":  {stepXML("a", `PARTICIPANT="legal" timeoutHandler="com.example.Late" timeoutMillis="60"`), []string{"participant: legal - goto: go-on", "wait: 1m - title: Timeout handler process: com.example.Late"}},
		"an editor's rule": {
			splitXML("or", `expression1='\{"nodeName":"ROOT","items":[{"nodeName":"STATEMENT","choice":{"nodeName":"CONDITION","choice":{"nodeName":"COMPARISON_EXPRESSION","items":[
				{"nodeName":"EXPRESSION","choice":{"nodeName":"COMPONENT","value":{"id":"stage","type":"STRING","parent":"workflow_variables"}}},
				{"nodeName":"OPERATOR","choice":{"nodeName":"EQUALS_TO","value":null}},
				{"nodeName":"EXPRESSION","choice":{"nodeName":"STRING_LITERAL","value":"final"}}]}}}],"enabled":true}'`, publish, drop),
			[]string{`when: vars.stage == "final"`},
		},
		"a stock rule": {review + stepXML("back", jumps+`scriptPath="/etc/workflow/scripts/rule-false.ecma"`), []string{"when: 'false'"}},
		"a project task": {
			stepXML("a", `PROCESS="com.adobe.cq.projects.impl.workflow.ProjectTaskWorkflowProcess" argActions="[Done,Reject]"`),
			[]string{"participant: administrators", "route: Reject steps: - process: set-variables args: lastTaskAction: Reject"},
		},
		"a typed variable":  {assign("count", "LITERAL", "3"), []string{"variables: count: 1", "args: count: 3"}},
		"a copied variable": {assign("count", "VARIABLE", "page-count"), []string{`${vars["page-count"]}`}},
		"an XPath mapping":  {assign("count", "XPATH", "/a"), []string{"process: com.adobe.granite.workflow.core.process.SetVariableProcess"}},
		"the preview tier":  {assign("agentId", "LITERAL", "preview") + publish, []string{"title: publish process: noop", "preview tier"}},

		"routes":            {review + splitXML("or", `branchName1="Go" branchName2="go" branches="3"`, publish, drop), []string{"route: Go ", "route: go 2", "route: Continue"}},
		"routes of a step":  {drop + splitXML("or", "", publish, review), []string{"route: publish default: true", `must pick the route "review"`}},
		"routes of nobody":  {splitXML("or", `default2="true"`, publish, drop), []string{"route: publish when: 'false'", "is never reached"}},
		"a rule and a rest": {review + splitXML("or", `script1="function check() { return false; }"`, publish, drop), []string{"- title: drop default: true"}},
		"parallel branches": {splitXML("and", "", review, drop), []string{"- and: - steps: - title: review"}},
		"an early end":      {review + splitXML("or", "", `<e sling:resourceType="cq/flow/components/step/end"/>`, drop) + publish, []string{"goto: end", "id: end title: End process: noop"}},
		"a jump":            {review + stepXML("back", jumps+`script="function check(){ return true; }"`), []string{"id: review", "title: back goto: review"}},
		"a lost target":     {stepXML("back", jumps), []string{"process: com.adobe.granite.workflow.core.process.GotoProcess", "not in the model"}},
		"a lost script":     {review + stepXML("back", jumps+`scriptPath="/apps/example/ready.ecma"`), []string{"rule: /apps/example/ready.ecma"}},
		"a broken script":   {review + stepXML("back", jumps+`script="function check( {"`), []string{"rule: review/back", "cannot be used"}},
		"a writing script":  {review + stepXML("back", jumps+`script="function check() { jcrSession.save(); }"`), []string{"fails if it gets to .save()"}},
	} {
		t.Run(name, func(t *testing.T) {
			variables := `<variables jcr:primaryType="nt:unstructured"><count type="java.lang.Long" defaultValue="1"/></variables>`
			converted, err := aem.ConvertFile("review/.content.xml", editable(c.flow, variables))
			must(t, err)
			wantParts(t, converted.YAML, c.want...)
			if len(converted.Starters) > 0 || aem.IsModelFile(converted.YAML) {
				t.Errorf("it is open to %v, or would be converted again", converted.Starters)
			}
		})
	}
}

func TestRuleEditor(t *testing.T) {
	operation := func(left, operator, right string) string {
		return fmt.Sprintf(`{"nodeName":"CONDITION","choice":{"nodeName":"COMPARISON_EXPRESSION","items":[%s,{"nodeName":"OPERATOR","choice":{"nodeName":%q}},%s]}}`, left, operator, right)
	}
	const (
		amount = `{"nodeName":"EXPRESSION","choice":{"nodeName":"COMPONENT","value":{"id":"amount"}}}`
		absent = `{"nodeName":"COMPONENT","value":{"id":"absent"}}`
		ten    = `{"nodeName":"NUMERIC_LITERAL","value":"10"}`
		one    = `{"nodeName":"STRING_LITERAL","value":"1"}`
		no     = `{"nodeName":"BOOLEAN_LITERAL","choice":{"nodeName":"False"}}`
	)
	for rule, want := range map[string]bool{
		operation(amount, "GREATER_THAN", ten):                                                       true,
		operation(absent, "GREATER_THAN", ten):                                                       false,
		operation(amount, "EQUALS_TO", one):                                                          false,
		operation(amount, "STARTS_WITH", one):                                                        true,
		operation(absent, "DOES_NOT_CONTAIN", one):                                                   true,
		operation(absent, "EQUALS_TO", no):                                                           true,
		operation(operation(absent, "IS_EMPTY", "null"), "AND", operation(amount, "LESS_THAN", ten)): false,
	} {
		tree := `\{"nodeName":"ROOT","items":[{"nodeName":"When","value":null},` + rule + `]}`
		converted, err := aem.ConvertFile("review.xml", editable(review+stepXML("back", jumps+`expression="`+html.EscapeString(tree)+`"`), ""))
		must(t, err)
		if strings.Contains(converted.YAML, "rule:") {
			t.Fatal(converted.YAML)
		}
		if got, err := converted.Steps[1].Condition.Holds(&model.Scope{Variables: data.Map{"amount": data.Text("12")}}); got != want || err != nil {
			t.Errorf("got %v, %v from:\n%s", got, err, converted.YAML)
		}
	}
}
