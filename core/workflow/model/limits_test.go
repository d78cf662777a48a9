package model_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/model"
)

func TestRunawayCodeFailsAndTheNextRuns(t *testing.T) {
	scope := pageScope()
	scope.Variables["title"] = data.Text("The ultimate guide to ski touring around Mont Blanc in the winter season!")
	scope.Variables["huge"] = data.Text(strings.Repeat("ab", 400_000))
	for _, c := range []struct{ key, code, want string }{
		{"script", `/^(\w+\s?)+(?!.)$/.test(vars.title)`, "the script failed: it "},
		{"script", `"x".repeat(2e9).length > 0`, "the script failed: it "},
		{"script", `new Array(4e9).join("ab") != ""`, "the script failed"},
		{"script", `for (let i = 0; ; i++) try { jcrSession.nodeExists("/n" + i) } catch (e) {}; true`, "the script failed: it r"},
		{"when", `len(uniq(1..200000)) > 0`, "ran for more than"},
		{"when", `vars.huge matches "(a?b?){900}c"`, "ran for more than"},
		{"when", `all(1..90000, upper(vars.huge) != "")`, "ran for more than"},
	} {
		_, err := condition(t, c.key, c.code).Holds(scope)
		expectError(t, c.code, err, c.want)
		expect(t, c.code+" is the code's fault", fault.CodeOf(err), fault.Invalid)
	}
	expectAnswers(t, "script", map[string]bool{`vars.amount == 12`: true})
}

func TestRunawayCompilationIsRefused(t *testing.T) {
	_, problems := model.Parse([]byte(withSteps(`- or: [{script: "7n ** 9999999999n > 0"}]`)))
	expectError(t, "a constant that takes for ever", problems.Err(), "the script does not compile")

	branch := fmt.Sprintf(`{when: 'payload matches "%s"'},`, strings.Repeat("a{1000}", 20))
	_, problems = model.Parse([]byte(withSteps("- or: [" + strings.Repeat(branch, 6) + "]")))
	expectError(t, "large patterns", problems.Err(), "with their repeats written out")
}

func TestOnlyQuickExpressionsRunWithinABudget(t *testing.T) {
	for code, wantCall := range map[string]bool{
		`vars.amount > 10 && lower(props["jcr:title"]) == "news"`: false,
		`any(props["cq:tags"], # startsWith "b")`:                 false,
		`payload matches "^/content/[a-z]+$"`:                     false,
		`props.onTime > now() && now().Year() == 2027`:            false,
		`vars.amount in 1..20`:                                    false,
		`vars.huge contains "ab"`:                                 true,
		`len(vars) > 0`:                                           true,
		`len($env.vars.huge) > 0`:                                 true,
		`payload matches lower(props["jcr:title"])`:               true,
		`let a = props.onTime; a > now()`:                         true,
		`len(uniq(vars.tags)) == 1`:                               true,
	} {
		scope := pageScope()
		scope.Variables["huge"] = data.Text(strings.Repeat("ab", 400_000))
		c := condition(t, "when", code)
		holds, err := c.Holds(scope)
		expect(t, code+" without a budget", fmt.Sprint(holds, err), fmt.Sprint(true, nil))

		scope.Budget = parse(t, withSteps("- process: noop")).NewBudget(0)
		_, err = c.Holds(scope)
		expect(t, code+" needs a call", errors.Is(err, model.ErrNeedsCall), wantCall)
	}
}

func TestArgumentsCannotMultiplyAHugeValue(t *testing.T) {
	scope := pageScope()
	scope.Variables["huge"] = data.Text(strings.Repeat("x", 1<<20))
	m := parse(t, withSteps(fmt.Sprintf("- {process: a, args: {b: %q}}", strings.Repeat("${vars.huge}", 1000))))
	_, err := m.Steps[0].Args.Resolve(scope)
	expectError(t, "a thousand copies", err, "more than 16 MiB")
}

func BenchmarkCondition(b *testing.B) {
	for _, key := range []string{"when", "script"} {
		m, _ := model.Parse([]byte(withSteps(fmt.Sprintf(`- or: [{%s: 'vars.amount > 10 && props["jcr:title"] == "News"'}]`, key))))
		scope := pageScope()
		b.Run(key, func(b *testing.B) {
			for b.Loop() {
				if holds, err := m.Steps[0].Branches[0].Condition.Holds(scope); !holds {
					b.Fatal(err)
				}
			}
		})
	}
}
