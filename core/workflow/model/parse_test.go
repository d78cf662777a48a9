package model_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/wftui/wftui/core/workflow/model"
)

const publishApproval = `id: publish-approval
title: Publish approval
starters: [content-authors]       # a comment
variables: {urgency: normal}
steps:
  - process: auto-tag
    args: "myproject:"
  - id: legal
    title: Legal & Compliance Review
    participant: legal
    timeout: {after: 3d, reassign: legal-leads}
  - or:
      - route: Approve
        steps:
          - process: activate
      - route: Reject
        steps:
          - title: Revise
            participant: $initiator
          - goto: legal
`

func parse(t *testing.T, source string) *model.Model {
	t.Helper()
	m, problems := model.Parse([]byte(source))
	if len(problems) > 0 {
		t.Fatalf("unexpected problems: %v", problems)
	}
	return m
}

// withSteps completes a model, whose steps then start on line 3.
func withSteps(steps string) string { return "id: sample\nsteps:\n" + steps }

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func expectError(t *testing.T, what string, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s:\n got %v\nwant an error with %s", what, err, want)
	}
}

func outline(steps []*model.Step) []string {
	var lines []string
	for _, s := range steps {
		lines = append(lines, fmt.Sprintf("%s|%s|%s", s.ID, s.Title, s.Summary()))
	}
	return lines
}

func TestStepsAreLinked(t *testing.T) {
	m := parse(t, publishApproval)
	legal, split, revise, back := m.Step("legal"), m.Step("or"), m.Step("revise"), m.Step("goto")
	expect(t, "lines", []int{legal.Line, split.Line, back.Line}, []int{8, 12, 20})
	expect(t, "extent of the split", []int{split.Order, split.Last}, []int{2, 5})
	expect(t, "routes", legal.Task.RouteNames(), []string{"Approve", "Reject"})
	expect(t, "approvals", []bool{legal.Task.Approval, revise.Task.Approval}, []bool{true, false})
	expect(t, "retry", m.Steps[0].Retry, model.Retry{Attempts: 3, Backoff: time.Second})
	expect(t, "arguments", m.Steps[0].Args.Written.String(), "myproject:")
	if legal.Next != split || split.Next != nil || back.Target != legal || revise.Next != back ||
		revise.Branch != legal.Task.Route("REJECT") || revise.Branch.Split != split {
		t.Error("a link between the steps is wrong")
	}
}

func TestEveryKindGetsAnIDATitleAndASummary(t *testing.T) {
	m := parse(t, withSteps(`
- process: noop
- process: noop
- {id: noop-2, participant: $initiator}
- {title: "Prüfung: Recht & Co", chooser: owner}
- and: [{steps: [{wait: 90m}]}, {title: Nothing}]
- wait: {until: vars.launch}
- container: /var/workflow/models/dam/update_asset
- {external: translate, poll: 1m}
- {goto: noop, rule: again}
`))
	expect(t, "all", outline(m.All()), []string{
		"noop|noop|noop",
		"noop-3|noop|noop",
		"noop-2|Task for the initiator|$initiator",
		"prüfung-recht-co|Prüfung: Recht & Co|owner",
		"and|In parallel|2 branches",
		"wait|Wait 1h30m|1h30m",
		"wait-2|Wait until vars.launch|until vars.launch",
		"dam-update_asset|dam/update_asset|dam/update_asset",
		"translate|translate|translate",
		"goto|Go to noop|noop if rule again",
	})
	expect(t, "waits", len(m.Waits()), 5)
	expect(t, "attempts of a rule", m.Step("goto").Retry.Attempts, 3)
}

func TestRoutesAndRefusals(t *testing.T) {
	m := parse(t, withSteps(`
- {id: review, participant: editors}
- or:
  - {route: Fine}
  - {route: "no"}
  - {route: Notify}
  - {route: Request Changes}
  - {route: Again, steps: [{goto: review}]}
  - {route: Maybe again, steps: [{goto: review, when: vars.again}]}
  - {route: Approve and repeat, steps: [{goto: review}]}
  - {route: Skip, steps: [{goto: end}], default: true}
  - {route: Only a label, when: vars.urgent}
- {id: end, process: noop}
- or: [{route: Left}, {default: true}]
`))
	refuses := map[string]bool{}
	for _, route := range m.Step("review").Task.Routes {
		refuses[route.Route] = route.Refuses
	}
	expect(t, "refusals", refuses, map[string]bool{
		"Fine": false, "no": true, "Notify": false, "Request Changes": true, "Again": true,
		"Maybe again": false, "Approve and repeat": false, "Skip": false,
	})
	expect(t, "routes of a process", m.Step("end").Task.RouteNames(), []string{"Left"})
}

func TestTimeoutsAreSortedAndSpeltLikeTheirRoute(t *testing.T) {
	m := parse(t, withSteps(`
- participant: editors
  timeout:
  - {after: 2w, fail: true}
  - {after: 5d, route: reject}
  - {after: 1d, notify: $initiator}
  - {after: 3d, reassign: leads}
- or: [{route: Reject}]
`))
	expect(t, "timeouts", fmt.Sprint(m.Steps[0].Timeouts),
		"[after 1d: notify the initiator after 3d: reassign to leads after 5d: take the route Reject after 2w: fail]")
}

func TestJumpsThatAreAllowed(t *testing.T) {
	m := parse(t, withSteps(`
- {id: top, participant: editors}
- and:
  - steps: [{id: inner, wait: 1h}, {goto: inner, when: vars.again}, {goto: top, when: vars.leave}]
- or: [{when: vars.a, steps: [{id: optional, process: noop}]}, {default: true}]
- {goto: optional, when: vars.b}
- goto: top
`))
	expect(t, "target inside an or", m.Steps[3].Target.ID, "optional")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(publishApproval)
	if err != nil {
		t.Fatal(err)
	}
	for name, source := range map[string]string{
		"BOM":              "\ufeff" + publishApproval,
		"CRLF":             strings.ReplaceAll(publishApproval, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(publishApproval, "\n", "\r"),
		"UTF-16":           utf16,
		"trailing blanks":  strings.ReplaceAll(publishApproval, "\n", " \t\n"),
		"trailing marker":  publishApproval + "---\n",
		"no last line end": strings.TrimSpace(publishApproval),
	} {
		t.Run(name, func(t *testing.T) {
			m := parse(t, source)
			expect(t, "steps", outline(m.All()), outline(parse(t, publishApproval).All()))
			expect(t, "last line", m.Step("goto").Line, 20)
		})
	}
}

func TestJSONIsAModelToo(t *testing.T) {
	m := parse(t, "\t{\n\t\"id\":\"a\\/b\",\n\t\"title\": \"\\ud83d\\ude00 \\\\ud83d\\\\ude00\",\n\t\"steps\": [{\"wait\":\"1h\"}]\n}")
	expect(t, "id and title", []string{m.ID, m.Title}, []string{"a/b", `😀 \ud83d\ude00`})
}

func TestValuesKeepWhatWasTyped(t *testing.T) {
	m := parse(t, withSteps(`
- process: set
  args: &shared {jcr:title: News, cq:tags: [a:b], zip: 01234, phone: +49, n: 1.50, on: True, country: no, day: 2027-03-01, none: ~}
- process: set
  args: {zip: "1", <<: *shared}
`))
	const rest = `"phone":"+49","n":1.50,"on":true,"country":"no","day":"2027-03-01","none":null}`
	expect(t, "written", string(m.Steps[0].Args.Written), `{"jcr:title":"News","cq:tags":["a:b"],"zip":"01234",`+rest)
	expect(t, "merged", string(m.Steps[1].Args.Written), `{"zip":"1","jcr:title":"News","cq:tags":["a:b"],`+rest)
}

func TestCanonicalID(t *testing.T) {
	for _, name := range []string{
		"dam/update",
		"/var/workflow/models/dam/update",
		"/var/workflow/models/dam/update/",
		"/etc/workflow/models/dam/update/jcr:content/model",
		"/conf/global/settings/workflow/models/dam/update",
		"/conf/brand/site/settings/workflow/models/dam/update/jcr:content",
		"/libs/settings/workflow/models/dam/update",
	} {
		expect(t, name, model.CanonicalID(name), "dam/update")
	}
	expect(t, "another path", model.CanonicalID("/content/site"), "/content/site")
}
