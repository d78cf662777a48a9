package model

import (
	"slices"
	"strconv"

	"github.com/wftui/wftui/core/workflow/step"
)

var (
	commonKeys = []string{"id", "title", "stage", "timeout"}
	taskKeys   = []string{"instructions", dueKey, "on_error", "approvals", "four_eyes", "approval", "notify", "form", "checks"}
)

// These are set by init, because reading a split leads back to the table.
var (
	kinds    []KindInfo
	kindKeys []string // each kind's own
	stepKeys []string // all that any step takes
)

func init() {
	kinds = kindTable()
	var further []string
	for _, kind := range kinds {
		kindKeys = append(kindKeys, string(kind.Kind))
		further = append(further, kind.Keys...)
	}
	slices.Sort(further)
	stepKeys = slices.Concat(kindKeys, commonKeys, slices.Compact(further))
}

func kindTable() []KindInfo {
	handler := func(s *Step) string { return s.Handler }
	child := func(s *Step) string { return s.Child }
	branches := func(s *Step) string {
		if len(s.Branches) == 1 {
			return "1 branch"
		}
		return strconv.Itoa(len(s.Branches)) + " branches"
	}
	return []KindInfo{{
		Kind: Participant, Help: "A task for a user or a group",
		Label: "Participant", Hint: "a user, a group, " + Initiator + " or ${props.owner}", Value: PrincipalName,
		Keys: taskKeys, Awaits: AwaitsCall | AwaitsPerson, PicksRoute: true,
		read:    (*reader).readParticipant,
		summary: summarizeParticipant,
		title:   titleOfParticipant,
	}, {
		Kind: Process, Help: "Run a built-in or plugin step",
		Label: "Process", Value: HandlerName, Handler: step.KindStep,
		Keys: []string{"args", "retry", "on_error", "run_as"}, Awaits: AwaitsCall, PicksRoute: true,
		read: (*reader).readProcess, summary: handler, title: handler,
	}, {
		Kind: Or, Help: "Take one of several branches",
		Value: BranchList, Awaits: AwaitsCall, Instant: true,
		read: (*reader).readSplit, summary: branches,
		title: func(*Step) string { return "Decision" },
	}, {
		Kind: And, Help: "Run branches at once, then join them",
		Value: BranchList,
		read:  (*reader).readSplit, summary: branches,
		title: func(*Step) string { return "In parallel" },
	}, {
		Kind: Goto, Help: "Jump to another step",
		Label: "Go to", Hint: "a step's id", Value: StepName,
		Keys: conditionKeys, Awaits: AwaitsCall, Instant: true,
		read: (*reader).readGoto, summary: summarizeGoto,
		title: func(s *Step) string { return "Go to " + s.Target.ID },
	}, {
		Kind: Wait, Help: "Wait for a while, or until a time",
		Label: "Wait", Hint: "2h, or until: vars.launch", Value: TimeSpec,
		Awaits: AwaitsTime | AwaitsCall,
		read:   (*reader).readWait, summary: summarizeWait,
		title: func(s *Step) string { return "Wait " + summarizeWait(s) },
	}, {
		Kind: Chooser, Help: "A task for whomever a chooser names",
		Label: "Chooser", Value: HandlerName, Handler: step.KindChooser,
		Keys: slices.Concat(taskKeys, []string{"args", "retry"}), Awaits: AwaitsCall | AwaitsPerson, PicksRoute: true,
		read: (*reader).readChooser, summary: handler,
		title: func(s *Step) string { return "Task for " + s.Handler },
	}, {
		Kind: Container, Help: "Run another model, and wait for it",
		Label: "Model", Hint: "the id of the child's model", Value: ModelName,
		Keys: []string{"on_error"}, Awaits: AwaitsChild,
		read: (*reader).readContainer, summary: child, title: child,
	}, {
		Kind: External, Help: "Start an outside job, and wait for its callback",
		Label: "External", Value: HandlerName, Handler: step.KindStep,
		Keys: []string{"args", "poll", "retry", "on_error", "run_as"}, Awaits: AwaitsCall | AwaitsCallback, PicksRoute: true,
		read: (*reader).readProcess, summary: handler, title: handler,
	}}
}
