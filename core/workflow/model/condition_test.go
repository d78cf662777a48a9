package model_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/model"
)

var noon = time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)

func pageScope() *model.Scope {
	body := &content.Node{Name: content.ContentName, Type: content.PageContentType, Props: content.Properties{
		"jcr:title": content.String("News"),
		"cq:tags":   content.Strings("a", "b"),
		"onTime":    content.Date(noon.Add(time.Hour)),
	}}
	nodes := map[string]*content.Node{
		"/content/news":             {Name: "news", Type: content.PageType, Children: []*content.Node{body}},
		"/content/news/jcr:content": body,
	}
	return &model.Scope{
		Variables: data.Map{"amount": data.Value("12"), "action": data.Text("Approve"), "flag": data.Text("true"), "tags": data.Value(`["x"]`)},
		Payload:   "/content/news",
		Initiator: "author",
		Now:       noon,
		Node:      func(path string) *content.Node { return nodes[path] },
	}
}

func condition(t *testing.T, key, code string) *model.Condition {
	t.Helper()
	return parse(t, withSteps(fmt.Sprintf("- or: [{%s: %q}]", key, code))).Steps[0].Branches[0].Condition
}

func expectAnswers(t *testing.T, key string, answers map[string]bool) {
	t.Helper()
	for code, want := range answers {
		holds, err := condition(t, key, code).Holds(pageScope())
		expect(t, code, fmt.Sprint(holds, err), fmt.Sprint(want, nil))
	}
}

func expectFailures(t *testing.T, key string, failures map[string]string) {
	t.Helper()
	for code, want := range failures {
		_, err := condition(t, key, code).Holds(pageScope())
		expectError(t, code, err, want)
	}
}

func TestExpressions(t *testing.T) {
	expectAnswers(t, "when", map[string]bool{
		`vars.amount > 10 && vars.action == "Approve"`:                  true,
		`payload startsWith "/content" && initiator == "author"`:        true,
		`props["jcr:title"] == "News" && "b" in props["cq:tags"]`:       true,
		`props.onTime > now() && props.onTime < now() + duration("1d")`: true,
		`any(vars.tags, # == "x") && len(filter(1..9, # > 7)) == 2`:     true,
		`sum(map(1..3, # * 2)) == 12 && reduce(1..3, #acc + #) == 6`:    true,
		`vars.absent`: false,
		`(vars.absent ?? 0) > 9 || "a" in props.absent`: false,
		`props.absent != nil`:                           false,
		`!vars.absent`:                                  true,
		`vars.absent || props.absent`:                   false,
		`vars.absent ? false : true`:                    true,
		`vars.absent?.inner and true`:                   false,
	})
	expectFailures(t, "when", map[string]string{
		`vars.flag`:                         "the expression `vars.flag` gives the text \"true\", which is neither true nor false",
		`vars.absent > 1`:                   "the expression `vars.absent > 1` failed",
		`len(1..vars.amount * 1000000) > 0`: "memory budget",
		`let a = 1..1000; all(a, all(a, all(a, # > 0)))`: "more than 100000 iterations",
	})
}

func TestContentIsReadOnlyWhenMentioned(t *testing.T) {
	scope := pageScope()
	scope.Node = func(path string) *content.Node {
		t.Errorf("read %s", path)
		return nil
	}
	for _, key := range []string{"when", "script"} {
		holds, _ := condition(t, key, `vars.props != "props"`).Holds(scope)
		expect(t, key, holds, true)
	}
	scope.Payload = "https://example.com/page"
	holds, _ := condition(t, "when", "len(props) == 0").Holds(scope)
	expect(t, "a URL has no properties", holds, true)
}

func TestScripts(t *testing.T) {
	check := func(body string) string { return "function check() { " + body + " }" }
	const data, page = "workflowData.getMetaDataMap()", "jcrSession.getNode(workflowData.getPayload().toString())"
	expectAnswers(t, "script", map[string]bool{
		`vars.amount > 10 && props["jcr:title"] == "News" && initiator == "author"`: true,
		`vars.absent`:                             false,
		`Date.now() == Date.UTC(2027, 2, 1, 12)`:  true,
		`var check = function () { return true }`: true,
		`var props = {a: true}; props.a`:          true,
		check(`log.info("x"); return workflowData.getPayloadType() == "JCR_PATH"`):                         true,
		check(`return ` + data + `.get("action", "").equals("Approve")`):                                   true,
		check(`return ` + data + `.get("flag", false)`):                                                    true,
		check(`return ` + data + `.get("absent", "none").equalsIgnoreCase("NONE")`):                        true,
		check(`return ` + data + `.get("absent", java.lang.String) === null`):                              true,
		check(`return ` + data + `.get("amount", Packages.java.lang.String) === "12"`):                     true,
		check(`return ` + data + `.containsKey("toString")`):                                               false,
		check(`return ` + page + `.hasProperty("jcr:content/absent")`):                                     false,
		check(`return ` + page + `.getProperty("jcr:content/jcr:title").getString().matches("N.*")`):       true,
		check(`return ` + page + `.getNode("jcr:content").getProperty("cq:tags").getValues().length == 2`): true,
		check(`return ` + page + `.isNodeType("cq:Page")`):                                                 true,
	})
	expectFailures(t, "script", map[string]string{
		check(`return "yes"`):                            "neither true nor false",
		check(`return {}`):                               "neither true nor false",
		check(`jcrSession.getNode("/absent")`):           "there is no node at /absent",
		check(data + `.put("a", 1)`):                     "a condition cannot change",
		check(`java.lang.System.exit(1)`):                "Java is not available",
		check(`return sling.getRequest()`):               "sling is not available",
		check(`return check()`):                          "nest more than 200 deep",
		check(`for (;;) try { for (;;); } catch (e) {}`): "ran for more than 500ms",
		check(`throw {toString() { throw 1 }}`):          "cannot be shown",
	})
}

func TestScriptsShareNothing(t *testing.T) {
	c, scope := condition(t, "script", "vars.amount++; globalThis.runs = (globalThis.runs || 0) + 1; runs == 1 && vars.amount == 13"), pageScope()
	for range 2 {
		holds, _ := c.Holds(scope)
		expect(t, "a fresh start", holds, true)
	}
}

func TestUntil(t *testing.T) {
	until := func(code string) (time.Time, error) {
		return parse(t, withSteps(fmt.Sprintf("- wait: {until: %q}", code))).Steps[0].Until.Time(pageScope())
	}
	for _, code := range []string{
		"now()", `props.onTime - duration("1h")`, `"2027-03-01 12:00"`, "2027-03-01 13:00 Europe/Berlin",
		fmt.Sprint(noon.UnixMilli()), fmt.Sprintf(`"%d"`, noon.UnixMilli()),
	} {
		got, err := until(code)
		expect(t, code, fmt.Sprint(got.UTC(), err), fmt.Sprint(noon, nil))
	}
	for _, code := range []string{"vars.absent", "vars.action", "vars.tags", `duration("1h")`, `"20270301"`, "1e30"} {
		_, err := until(code)
		expectError(t, code, err, "the expression `"+code+"` gives")
	}
}

func TestArguments(t *testing.T) {
	m := parse(t, withSteps(`
- process: a
  args:
    typed: ${vars.amount + 1}
    text: 'by "${initiator}", ${vars.amount}${vars.absent}'
    nested: ["${vars.tags}", {at: "${now()}"}]
    braces: '${ {"a": "}"}.a }'
    escaped: $${initiator}
- {process: a, args: "${not evaluated}"}
- {process: a, args: {b: "${1 / 0}"}}
`))
	resolved, err := m.Steps[0].Args.Resolve(pageScope())
	expect(t, "resolved", fmt.Sprint(resolved, err), `{"typed":13,"text":"by \"author\", 12",`+
		`"nested":[["x"],{"at":"2027-03-01T12:00:00Z"}],"braces":"}","escaped":"${initiator}"} <nil>`)

	allocations := testing.AllocsPerRun(10, func() { resolved, _ = m.Steps[1].Args.Resolve(nil) })
	expect(t, "AEM's one string", resolved.String(), "${not evaluated}")
	expect(t, "allocations", allocations, 0)

	_, err = m.Steps[2].Args.Resolve(pageScope())
	expectError(t, "infinity", err, "JSON cannot hold")
}

func TestCompileExpressionSuggests(t *testing.T) {
	_, err := model.CompileExpression(`lowr(payload) == "a"`)
	expectError(t, "unknown function", err, `did you mean "lower"?`)
}
