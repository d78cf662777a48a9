package modeledit

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/workflow/model"
	"github.com/wftui/wftui/core/workflow/step"
)

// key is a key that a form offers. A dot in its name leads into a map.
type key struct {
	name, label string
	notation    notation
	help        string
	required    bool
}

func optional(name, label string, n notation, help string) key {
	return key{name: name, label: label, notation: n, help: help}
}

func required(name, label string, n notation, help string) []key {
	return []key{{name: name, label: label, notation: n, help: help, required: true}}
}

var (
	title = optional("title", "Title", asText, "what people see")
	runAs = optional("run_as", "Run as", asText, "a service user; workflow-service by default")
	poll  = optional("poll", "Poll every", asText, "such as 5m; else it only awaits the callback")

	modelKeys = []key{
		title,
		optional("description", "Description", asText, "what it is for"),
		optional("starters", "Starters", asList, "groups or users; administrators by default"),
		optional("inputs", "Inputs", asList, "variables that a starter may set"),
		optional("variables", "Variables", asYAML, "urgency: normal"),
		optional("stages", "Stages", asList, "Draft, Review, Live"),
		optional("transient", "Transient", asFlag, ""),
		runAs,
	}
	identityKeys = []key{
		optional("id", "Id", asText, "for goto and migration; else from the title"),
		optional("stage", "Stage", asText, "one of the model's stages"),
	}
	briefingKeys = []key{
		optional("instructions", "Instructions", asLines, "what the assignee should do"),
		optional("due", "Due", asText, "3d, 2 business days or ${props.deadline}"),
	}
	errorKeys = []key{
		optional("on_error.goto", "On error, go to", asText, "a step's id; else a failure waits for an administrator"),
		optional("on_error.route", "… or take route", asText, "one of the step's routes"),
	}
	taskKeys = []key{
		optional("approvals", "Approvals", asBare, "how many must agree; 1 by default"),
		optional("four_eyes", "Four eyes", asFlag, ""),
		optional("approval", "Is an approval", asFlag, ""),
		optional("notify", "Email assignee", asFlag, ""),
		optional("form", "Form", asYAML, "- {name: reason, type: text, required: true}"),
		optional("checks", "Checks", asYAML, "- {name: links, required: true}"),
	}
	retryKeys = []key{
		optional("retry.attempts", "Attempts", asBare, "3 by default"),
		optional("retry.backoff", "Backoff", asText, "before the second attempt; 1s by default"),
	}
	timeoutKeys = []key{
		optional("timeout.after", "Timeout after", asText, "3d, 2 business days or due, with an action below"),
		optional("timeout.every", "… again every", asText, "such as 1 business day"),
		optional("timeout.notify", "… notify", asText, "a user or a group"),
		optional("timeout.route", "… take route", asText, "one of the step's routes"),
		optional("timeout.fail", "… fail", asFlag, ""),
	}
	taskTimeoutKeys = slices.Insert(slices.Clone(timeoutKeys), 2, optional("timeout.reassign", "… reassign to", asText, "a user or a group"))
	conditionKeys   = []key{
		optional("when", "When", asText, `an expression: vars.urgency == "high"`),
		optional("rule", "Or a rule", asText, "the name of a plugin's rule"),
		optional("script", "Or a script", asLines, "function check() { return true; }"),
	}
	orBranchKeys = slices.Concat(
		[]key{
			optional("route", "Route", asText, "what the task before offers, such as Approve"),
			optional("outcome", "Outcome", asText, "approve or refuse; by default, as the steps show"),
		},
		conditionKeys,
		[]key{optional("default", "Default", asFlag, "")})
)

// keysOf lists the keys of the part at a path.
func (d *Document) keysOf(path api.ModelPath, n *yaml.Node, handlers step.Registry) []key {
	switch {
	case len(path) == 0:
		return modelKeys
	case path.IsStep():
		own, further := stepKeys(n, handlers)
		return slices.Concat([]key{title}, own, identityKeys, further)
	case d.kindAt(parent(path)) == "or":
		return orBranchKeys
	default:
		return []key{title}
	}
}

// stepKeys returns the keys that say what a step does, and those that are set less often.
func stepKeys(n *yaml.Node, handlers step.Registry) (own, further []key) {
	kind := kindOf(n)
	info := infoOf(kind)
	switch info.Value {
	case model.HandlerName:
		own = callKeys(n, kind, info.Label, info.Handler, handlers)
	case model.TimeSpec:
		return required(kind, info.Label, asYAML, info.Hint), nil
	case model.PrincipalName, model.ModelName, model.StepName:
		own = required(kind, info.Label, asText, info.Hint)
	case model.BranchList: // each branch has a form of its own
	}
	for _, k := range slices.Concat(taskKeys, []key{poll}, retryKeys, errorKeys, []key{runAs}, conditionKeys) {
		if outer, _, _ := strings.Cut(k.name, "."); slices.Contains(info.Keys, outer) {
			further = append(further, k)
		}
	}
	switch {
	case kind == "" || info.Instant:
		return append(own, further...), nil
	case isTask(kind):
		return own, slices.Concat(briefingKeys, taskTimeoutKeys, further)
	default:
		return own, slices.Concat(further, timeoutKeys)
	}
}

// callKeys lists a handler's key, and its arguments as it describes them.
func callKeys(n *yaml.Node, name, label string, kind step.Kind, handlers step.Registry) []key {
	handler, installed := handlers.Lookup(kind, scalar(n, name))
	if !installed {
		return append(required(name, label, asText, "its name"), optional("args", "Arguments", asYAML, "one string, or name: value"))
	}
	keys := required(name, label, asText, handler.Info().Label)
	for _, arg := range handler.Info().Args {
		keys = append(keys, argumentKey(arg))
	}
	if len(keys) == 1 && get(n, "args") != nil {
		keys = append(keys, optional("args", "Arguments", asYAML, "it takes none"))
	}
	return keys
}

func argumentKey(arg step.Arg) key {
	k := key{name: "args." + arg.Name, label: "› " + arg.Name, notation: asBare, help: arg.Help, required: arg.Required}
	switch {
	case arg.Type == "text":
		k.notation = asText
	case arg.Type == "boolean":
		k.notation = asFlag
	case arg.Type == "map" || arg.Type == "any" || arg.Type == "list of map":
		k.notation = asYAML
	case strings.HasPrefix(arg.Type, "list of"):
		k.notation = asList
	}
	if k.help == "" {
		k.help = arg.Type
	}
	if arg.Default != "" {
		k.help += "; " + arg.Default + " by default"
	}
	if arg.Name == api.WholeArgs {
		k.name, k.label = "args", "Arguments"
		if k.notation == asYAML {
			k.help = "name: value, one to a line"
		}
	}
	return k
}
