package model_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/model"
)

// expectMistake wants one problem only, since one mistake should not set off others.
func expectMistake(t *testing.T, source, want string) {
	t.Helper()
	m, problems := model.Parse([]byte(source))
	if m != nil || len(problems) != 1 || problems[0].Suggestion == "" || !strings.Contains(problems[0].String(), want) {
		t.Errorf("%.200s\n got %.600s\nwant %s", source, fmt.Sprint(problems), want)
	}
}

func TestMistakesInAStep(t *testing.T) {
	for steps, want := range map[string]string{
		"- partcipant: a":                      `line 3: unknown key "partcipant" in a step; did you mean "participant"?`,
		"- title: Review":                      "line 3: the step does not say what it does",
		"- activate":                           "line 3: a step must be a map",
		"- process:":                           "line 3: `process` has no value",
		"- process: a\n  participant: b":       "line 4: a step cannot be both `process` and `participant`",
		"- process: a\n  process: b":           `line 4: the key "process" is already on line 3`,
		"- process: a\n  form: []":             "line 4: `process` does not take `form`; it belongs to `participant`, `chooser`",
		"- participant: [a, b]":                "takes a single value, not a list",
		"- participant: $initator":             `did you mean "$initiator"?`,
		"- {id: a b, wait: 1h}":                "cannot be a step's id",
		"- wait: soon":                         "line 3: `wait` takes a duration",
		"- wait: {unttil: vars.a}":             `did you mean "until"?`,
		"- container: sample":                  "cannot contain itself",
		"- {external: a, poll: 0s}":            "longer than zero",
		"- {process: a, args: [b]}":            "`args` takes a map, not a list",
		"- {process: a, run_as: $initiator}":   "cannot run as $initiator",
		"- {process: a, retry: {attempts: 0}}": "`attempts` cannot be \"0\"",

		"- {id: a, wait: 1h}\n- {id: a, wait: 1h}":   `line 4: the step on line 3 already has the id "a"`,
		"- process: a\n  args:\n    b: x ${var.c}":   "line 5: the expression `var.c` does not compile: unknown name var; did you mean \"vars\"?",
		"- process: a\n  args:\n    b: ${vars.c":     "line 5: ${ needs an expression and a closing }",
		"- {participant: a, four_eyes: maybe}":       "write true or false",
		"- {participant: $initiator, approvals: 2}":  "cannot give 2 approvals",
		"- {participant: $initiator, four_eyes: on}": "bars the initiator",
	} {
		expectMistake(t, withSteps(steps), want)
	}
}

func TestMistakesInWhatFollowsATask(t *testing.T) {
	const task = "id: sample\nsteps:\n- id: review\n  title: First Look\n  participant: editors\n"
	for rest, want := range map[string]string{
		"  form: [{name: a}, {name: a}]":        `line 6: the field "a" is already on line 6`,
		"  form: [{name: a, type: numbr}]":      `did you mean "number"?`,
		"  form: [{name: a, type: select}]":     "has no options",
		"  form: [{type: text}]":                "the field has no `name`",
		"  form: [{name: a, save: page}]":       "cannot be saved to",
		"  form: [{name: a/b, save: payload}]":  "cannot be saved to the payload",
		"  timeout: {after: 3d}":                "the timeout does nothing",
		"  timeout: {fail: true}":               "the timeout has no `after`",
		"  timeout: {after: 3, fail: true}":     "`after` takes a duration",
		"  timeout: {after: 1d, route: Yes}":    "follow the step directly with an `or`",
		"- or: []":                              "`or` has no branches",
		"- or: [{route: A}, {route: a}]":        `the route "a" is already on line 6`,
		"- or: [{steps: []}]":                   "nothing says when this branch is taken",
		"- or: [{whne: vars.a}]":                `did you mean "when"?`,
		"- or: [{when: vars.a, rule: b}]":       "cannot be both `when` and `rule`",
		"- or: [{when: urgent}]":                "write vars.urgent for a variable",
		"- or: [{when: payload}]":               "neither true nor false",
		"- or: [{when: 'vars.a = 1'}]":          "does not compile",
		"- or:\n  - when: !vars.a":              "line 7: YAML takes \"!vars.a\" for a tag",
		"- or:\n  - when: ! vars.a":             "line 7: YAML takes \"!\" for a tag",
		"- or: [{script: 'function check( {'}]": "the script does not compile",
		"- or: [{script: 'function f() {}'}]":   "it has no function check()",
		"- and: [{process: a}]":                 "put the step in a list under `steps:`",
		"- and: [{when: vars.a}]":               "unknown key \"when\" in a branch of `and`",
		"- goto: revew":                         `line 6: no step has the id "revew"; did you mean "review"?`,
		"- goto: first look":                    `the step with that title has the id "review"`,
		"- {id: a, goto: a}":                    "loops for ever",

		"  timeout: {after: 1d, route: Aprove}\n- or: [{route: Approve}]":  `line 6: the step has no route "Aprove"; did you mean "Approve"?`,
		"  timeout: {after: 1d, notify: a, fail: true}":                    "cannot both `notify` and `fail`",
		"- {external: a, timeout: {after: 1d, reassign: b}}":               "only a task can be reassigned",
		"- {goto: review, timeout: {after: 1d, fail: true}}":               "`goto` never waits",
		"- or:\n  - default: true\n  - default: true":                      "line 8: the branch on line 7 is already the default",
		"- wait: 1h\n- or: [{route: A}]":                                   `line 7: nobody can pick the route "A"`,
		"- and: [{steps: [{id: a, wait: 1h}]}]\n- goto: a":                 "line 7: the step \"a\" is in a branch of an `and`",
		"- and: [{steps: [{id: a, wait: 1h}]}, {steps: [{goto: a}]}]":      "cannot be entered from outside",
		"- or: [{when: vars.a, steps: [{id: a, process: b}]}]\n- goto: a":  `line 7: the jump to "a" loops for ever`,
		"- {id: a, process: b}\n- goto: c\n- wait: 1h\n- {id: c, goto: a}": "loops for ever",
	} {
		expectMistake(t, task+rest, want)
	}
}

func TestMistakesInTheFile(t *testing.T) {
	const steps = "\nsteps: [{wait: 1h}]\n"
	for source, want := range map[string]string{
		"```yaml\nid: a":                  "line 1: this line is a Markdown code fence",
		"// a\n{}":                        "line 1: a comment cannot start with //",
		"id:\u00a0a" + steps:              "a no-break space follows a key",
		"# nothing":                       "line 1: the file is empty",
		"- wait: 1h":                      "the model must be a map",
		"id: a":                           "the model has no `steps`",
		"id: a\nsteps: []":                "line 2: the model has no steps",
		"title: A" + steps:                "the model has no `id`",
		"id: a b" + steps:                 "cannot be a model's id",
		"id: a/../b" + steps:              "cannot be a model's id",
		"id: a\nstarter: b" + steps:       `line 2: unknown key "starter" in the model; did you mean "starters"?`,
		"id: a\ninputs: [b, b]" + steps:   "twice",
		"id: a\ntitle: B: c" + steps:      "line 2: this is not valid YAML",
		"id: a\ntitle: caf\xe9" + steps:   "line 2: this line is not plain UTF-8 text",
		"id: a\ntitle: *b" + steps:        "line 2: this is not valid YAML: unknown anchor",
		"id: a" + steps + "---\nid: b":    "line 4: a second YAML document",
		"id: a\nsteps:\n\t- wait: 1h":     "line 3: YAML does not allow a tab",
		"id: a\nsteps:\n\u00a0- wait: 1h": "line 3: this line is indented with no-break spaces",

		"id: a\nsteps: &all [{and: [{steps: *all}]}]":                  "is inside what it stands for",
		"id: a\nstages: [Review]\nsteps: [{wait: 1h, stage: Reviews}]": `line 3: the stage "Reviews" is not in ` + "`stages`",
	} {
		expectMistake(t, source, want)
	}
}

func TestLimits(t *testing.T) {
	const start = "id: a\nsteps: [{wait: 1h}]\nvariables:\n  v0: &v0 x\n"
	var doubling strings.Builder
	for i := range 60 {
		fmt.Fprintf(&doubling, "  v%d: &v%[1]d [*v%d, *v%[2]d]\n", i+1, i)
	}
	expectMistake(t, start+doubling.String(), "aliases expand the model")
	expectMistake(t, start+strings.Repeat("#", model.MaxSourceBytes), "larger than 1 MiB")
	expectMistake(t, start+"  deep: "+strings.Repeat("[", 200)+strings.Repeat("]", 200), "nested more than 100 deep")
	expectMistake(t, withSteps(strings.Repeat("- wait: 1h\n", model.MaxSteps+1)), "more than 5000 steps")
	expect(t, "steps", len(parse(t, withSteps(strings.Repeat("- wait: 1h\n", model.MaxSteps))).All()), model.MaxSteps)

	_, problems := model.Parse([]byte(withSteps(strings.Repeat("- wait: soon\n", 1000))))
	expectError(t, "many mistakes", problems.Err(), "the report stops at 200 problems")
}

func TestAllMistakesAreListedInOrder(t *testing.T) {
	_, problems := model.Parse([]byte(withSteps("- goto: nowhere\n- wait: soon\n- proccss: a\n")))
	expect(t, "code", fault.CodeOf(problems.Err()), fault.Invalid)
	expect(t, "message", strings.Split(problems.Err().Error(), "\n"), []string{
		"line 3: no step has the id \"nowhere\"; add `id: nowhere` to the step to jump to",
		"line 4: `wait` takes a duration, not \"soon\"; write it like 30s, 15m, 2h, 3d or 1w",
		`line 5: unknown key "proccss" in a step; did you mean "process"?`,
	})
}

func TestADamagedModelIsEitherAModelOrAnError(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Split(publishApproval, " ")
	spare := append(strings.Fields("~ [] {} &a *a <<: ! - and: wait: form: when: default: script: retry: timeout: ${ \" ---"), words...)
	for range 3000 {
		damaged := append([]string(nil), words...)
		for range 1 + random.IntN(3) {
			damaged[random.IntN(len(damaged))] = spare[random.IntN(len(spare))]
		}
		source := strings.Join(damaged, " ")
		m, problems := model.Parse([]byte(source))
		if (m == nil) == (problems.Err() == nil) || len(problems) > 0 && problems[0].Line < 1 {
			t.Fatalf("%s\nmodel %v, problems %v", source, m, problems)
		}
	}
}
