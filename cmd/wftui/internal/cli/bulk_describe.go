package cli

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/text"
)

// reportRun ends a command that moved a run: where it stands, and what happens next.
func (s *session) reportRun(run api.Run) error {
	defer s.remark(run.Notice)
	return show(s, run, func(run api.Run) {
		s.say("Run %s is %s%s.", run.ID, run.State, labelled(": ", run.Reason))
		s.say("%s.", phrase("; ", describeCounts(run), describeSpeed(run)))
		s.describeFailures(run)
		if run.State == api.RunStopped && run.Actions[api.ActionResume].Allowed {
			again := run.Trial > 0 && run.Actions[api.ActionRepeat].Allowed
			s.notice("'wftui bulk resume %s' goes on with it%s.", run.ID,
				when(again, "; after a change to the model, 'wftui bulk repeat "+run.ID+"' makes the trial again"))
		}
	})
}

func (s *session) describeRun(run api.Run) {
	s.facts([]fact{
		{"Run", run.ID},
		{"Title", run.Title},
		{"State", phrase(": ", string(run.State), run.Reason)},
		{"Payloads", describeCounts(run)},
		{"Speed", describeSpeed(run)},
		{"Undone by", labelled("run ", run.UndoneBy)},
		{"Model", when(run.Undoes == "", fmt.Sprintf("%s, version %d", run.Model, run.Version))},
		{"Query", run.Query},
		{"List", run.List},
		{"Relative path", run.Relative},
		{"Runner", when(run.Undoes == "", run.Runner+", "+run.Pace())},
		{"Options", commas(run.Options())},
		{"Started", phrase(" by ", moment(run.Started), run.Initiator)},
		{"Ended", optionalMoment(run.Ended)},
	})
	s.values("Variables", run.Variables)
	s.describeFailures(run)
	title := "Active" + when(len(run.ActiveItems) < run.Active, fmt.Sprintf(" (the first %d)", len(run.ActiveItems)))
	part(s, title, run.ActiveItems, func(item api.RunItem) []string {
		return []string{item.Payload, labelled("at ", item.Step), labelled("instance ", item.Instance)}
	})
}

func describeCounts(run api.Run) string {
	return phrase(", ",
		fmt.Sprintf("%d of %s succeeded", run.Succeeded, text.Count(run.Total, "payload")),
		fmt.Sprintf("%d failed", run.Failed),
		when(run.Active > 0, fmt.Sprintf("%d active", run.Active)),
		when(run.Pending > 0, fmt.Sprintf("%d pending", run.Pending)))
}

func describeSpeed(run api.Run) string {
	if run.Waiting {
		return "waiting for a person, a time or a callback"
	}
	if run.PerSecond == 0 {
		return ""
	}
	if left, known := run.TimeLeft(run.PerSecond); known {
		return text.Rate(run.PerSecond) + ", " + text.Span(left) + " left"
	}
	return text.Rate(run.PerSecond) + ", " + text.Span(cmp.Or(run.Ended, new(time.Now())).Sub(run.Started)) + " in all"
}

func (s *session) describeFailures(run api.Run) {
	part(s, "Failures", run.Failures, func(group api.FailureGroup) []string {
		return []string{strconv.Itoa(group.Count), phrase(": ", group.Step, group.Cause)}
	})
}
