package model_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/workflow/model"
)

// routesOf writes a review that offers some routes, followed by more steps.
func routesOf(routes, then string) string {
	return "id: m\nsteps: [{id: review, participant: reviewers}, {or: [" + routes + "]}" + then + "]"
}

const activates = "steps: [{process: activate}]"

func TestARoutesOutcomeIsDeclaredOrFollowsFromTheShape(t *testing.T) {
	for routes, want := range map[string]string{
		"{route: Nein}, {route: Revised version OK, " + activates + "}":                                                      "Nein",
		"{route: Stop}, {route: No changes needed, " + activates + "}":                                                       "Stop",
		"{route: Encore, steps: [{goto: review}]}, {route: Bon, " + activates + "}":                                          "Encore",
		"{route: Take down, steps: [{process: deactivate}]}, {route: Go, " + activates + "}":                                 "",
		"{route: Approve}, {route: Approve and publish, " + activates + "}":                                                  "",
		"{route: Hand on, steps: [{container: legal}]}, {route: Go, " + activates + "}":                                      "",
		"{route: Park, outcome: approve}, {route: Go, " + activates + "}":                                                    "",
		"{route: Again, steps: [{process: activate}, {goto: review}]}, {route: Go, " + activates + "}":                       "",
		"{route: Again, steps: [{or: [{when: vars.x, " + activates + "}]}, {goto: review}]}, {route: Go, " + activates + "}": "",
		"{route: Hand on, steps: [{container: legal}, {process: noop}]}, {route: Go, " + activates + "}":                     "",
		"{route: Mull, steps: [{goto: review, when: vars.x}]}, {route: Go, " + activates + "}":                               "Mull",
		"{route: Ja}, {route: Nein, outcome: refuse}":                                                                        "Nein",
		"{route: Reject, outcome: approve, " + activates + "}, {route: Other}":                                               "Other",
		"{route: Fine}, {route: Reject it}, {route: Return to author}, {route: Returning}":                                   "Reject it, Return to author",
	} {
		var refusing []string
		for _, route := range parse(t, routesOf(routes, "")).Step("review").Task.Routes {
			if route.Refuses {
				refusing = append(refusing, route.Route)
			}
		}
		expect(t, routes, strings.Join(refusing, ", "), want)
	}
}

func TestARouteThatPublishesOnlyByRepeatingItsSplitRefuses(t *testing.T) {
	m := parse(t, `id: m
steps:
  - id: both
    and:
      - steps: [{participant: legal}, {process: activate}]
      - steps: [{id: review, participant: reviewers}, {or: [{route: Mull, steps: [{goto: both, when: vars.x}]}, {route: Go, `+activates+`}]}]`)
	if !m.Step("review").Task.Routes[0].Refuses {
		t.Error("the route counts as an approval")
	}
}

func TestAModelWhoseRefusalCanPublishIsRefused(t *testing.T) {
	children := map[string]*model.Model{
		"ends":  parse(t, routesOf("{route: Approve}, {route: Reject}", "")),
		"loops": parse(t, routesOf("{route: Approve}, {route: Reject, steps: [{goto: review}]}", "")),
		"idle":  parse(t, "id: idle\nsteps: [{process: noop}]"),
		"sends": parse(t, "id: sends\nsteps: [{process: activate}]"),
	}
	const then = ", {process: activate}"
	for source, want := range map[string]string{
		routesOf("{route: Approve}, {route: Reject}", then):                                                             `the route "Reject" refuses`,
		routesOf("{route: Ja}, {route: Nein, outcome: refuse}", then):                                                   `the route "Nein" refuses`,
		routesOf("{route: Approve}, {route: Reject}", ", {participant: chiefs}"+then):                                   `the route "Reject" refuses`,
		routesOf("{route: Approve}, {route: Reject}", ", {container: sends}"):                                           `the route "Reject" refuses`,
		routesOf("{route: Approve}, {route: Reject, steps: [{participant: $initiator}]}", then):                         `the route "Reject" refuses`,
		"id: m\nsteps: [{container: ends}" + then + "]":                                                                 `of the model "ends" refuses`,
		routesOf("{route: Ja}, {route: Nein}", then):                                                                    "both approve",
		routesOf("{route: Ja, outcome: maybe}", ""):                                                                     "not an outcome",
		routesOf("{route: Ja}, {when: vars.x, outcome: refuse}", ""):                                                    "only a route",
		routesOf("{route: Approve}, {route: Reject, steps: [{goto: review}]}", then):                                    "",
		routesOf("{route: Approve}, {route: Reject, steps: [{participant: chiefs}]}", then):                             "",
		routesOf("{route: Approve}, {route: Reject}", ", {or: [{when: vars.ok, "+activates+"}]}"):                       "",
		routesOf("{route: Approve}, {route: Reject, steps: [{container: sends}]}", ""):                                  `the route "Reject" refuses`,
		routesOf("{route: Approve}, {route: Reject, steps: [{container: idle}]}", then):                                 `the route "Reject" refuses`,
		routesOf("{route: Approve}, {route: Reject}", ", {or: [{when: props.ok, "+activates+"}]}"):                      `the route "Reject" refuses`,
		routesOf("{route: Approve}, {route: Reject}", ", {goto: end, when: vars.no}"+then+", {id: end, process: noop}"): "",
		"id: m\nsteps: [{container: ends}, {or: [{when: vars.ok, " + activates + "}]}]":                                 "",
		"id: m\nsteps: [{id: note, process: noop}, {or: [{when: props.minor, " + activates + "}, {default: true}]}, {participant: a}, {or: [{route: Approve}, {route: Reject, steps: [{goto: note}]}]}]": "",
		"id: m\nsteps: [{container: loops}" + then + "]": "",
	} {
		_, problems := model.Examine(t.Context(), []byte(source), model.Catalog{Models: func(id string) *model.Model { return children[id] }})
		if got := fmt.Sprint(problems); (len(problems) == 0) != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%s\ngives %s, want %q", source, got, want)
		}
	}
}
