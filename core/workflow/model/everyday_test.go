package model_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
)

func TestMistakesInDeadlinesSecretsAndRecoveries(t *testing.T) {
	const decision = `, {or: [{route: Approve, steps: [{process: activate}]}, {route: Reject}]}`
	for steps, want := range map[string]string{
		`{participant: a, due: soon}`:                                                          "2 business days",
		`{participant: a, due: 0 business days}`:                                               "longer than zero",
		`{participant: a, due: "${sort(vars.dates)[0]}"}`:                                      "may be too slow for `due`",
		`{process: a, due: 1d}`:                                                                "does not take `due`",
		`{participant: a, timeout: {after: due, notify: b}}`:                                   "has no due time",
		`{participant: a, timeout: {every: 1d, fail: true}}`:                                   "cannot repeat",
		`{participant: a, timeout: {after: "${props.x}", route: Approve}}` + decision:          "skip the review",
		`{participant: a, due: "${vars.x}", timeout: {after: due, route: Approve}}` + decision: "skip the review",
		`{participant: a, timeout: {after: "${props.x}", route: Reject}}` + decision:           "<nil>",
		`{process: set, args: {a: "${secrets.crm}"}}`:                                          "only the arguments of the http step",
		`{process: http, args: {url: "https://a.example/${upper(secrets.crm)}"}}`:              "stands alone",
		`{process: http, args: {url: "${vars.url}", body: "${secrets.crm}"}}`:                  "sends a secret to",
		`{process: http, args: {url: "${secrets.hook}/${vars.id}"}}`:                           "<nil>",
		`{process: a, on_error: nowhere}`:                                                      `no step has the id "nowhere"`,
		`{process: a, on_error: {route: Failed}}`:                                              `has no route "Failed"`,
		`{process: a, on_error: {}}`:                                                           "either `route` or `goto`",
		`{id: a, process: a, on_error: a}`:                                                     "repeat the failure at once",
		`{wait: 1h, on_error: a}`:                                                              "does not take `on_error`",
	} {
		_, problems := model.Parse([]byte("{id: m, steps: [" + steps + "]}"))
		if got := fmt.Sprint(problems.Err()); !strings.Contains(got, want) {
			t.Errorf("%s gives %s, want %s", steps, got, want)
		}
	}
}

func TestTheVariablesThatAModelUses(t *testing.T) {
	child, _ := model.Parse([]byte(`{id: child, steps: [{wait: {until: vars.inChild}}]}`))
	used := func(steps string) model.Variables {
		m, problems := model.Parse([]byte(`{id: m, inputs: [input], variables: {declared: 1}, steps: [` + steps + `]}`))
		if m == nil {
			t.Fatal(problems.Err())
		}
		return m.UsedVariables(func(string) *model.Model { return child }, func(_ step.Kind, handler string) bool { return handler == "plugin" })
	}
	closed := used(`{id: a, participant: "${vars.who}", form: [{name: field}]}, {container: child}, {process: require, args: vars.required},
		{goto: a, script: "function check() { return workflowData.getMetaDataMap().get('scripted') }"}`)
	for _, name := range []string{"input", "declared", "who", "field", "inChild", "required", "scripted", "priority"} {
		if !closed.Takes(name) {
			t.Errorf("it does not take %s", name)
		}
	}
	if closed.Takes("at") || !used(`{process: plugin}`).Takes("at") || !used(`{process: set, args: {all: "${vars}"}}`).Takes("at") {
		t.Error("only a model that may read any variable should take an unknown one")
	}
}

func TestAScriptCannotCatchWhatIsNotSupported(t *testing.T) {
	node := &content.Node{Type: content.PageType, Props: content.Properties{"jcr:mixinTypes": content.String("mix:versionable")}}
	scope := &model.Scope{Payload: "/a", Node: func(path string) *content.Node { return map[string]*content.Node{"/a": node}[path] }}
	for body, want := range map[string]string{
		`try { return n.getSharedSet(); } catch (e) { return false; }`:                                               "has no getSharedSet",
		`try { return n.adaptTo(1); } catch (e) { return false; }`:                                                   "adaptTo",
		`try { return "a".compareTo("b") < 0; } catch (e) { return false; }`:                                         "compareTo",
		`try { return resolver.isLive(); } finally { return false; }`:                                                "resolver is not defined",
		`try { try { workflowData.metaDataMap.put("a", 1); } catch (e) {} } catch (e) {} return true`:                "cannot change",
		`return typeof sling != "undefined"`:                                                                         "sling is not available",
		`try { return jcrSession.getNode("/b") == null; } catch (e) { return true; }`:                                "true <nil>",
		`try { var v = workflowData.metaDataMap.get("a").equals("b"); } catch (e) { v = true } return v`:             "true <nil>",
		`return n.isNodeType("nt:hierarchyNode") && n.isNodeType("mix:referenceable") && !n.isNodeType("dam:Asset")`: "true <nil>",
	} {
		condition := model.Condition{Script: &model.Script{Source: `function check() { var n = jcrSession.getNode("/a"); ` + body + ` }`}}
		if got := fmt.Sprint(condition.Holds(scope)); !strings.Contains(got, want) {
			t.Errorf("%s gives %s, want %s", body, got, want)
		}
	}
}
