package cli

import (
	"fmt"
	"strings"

	"github.com/wftui/wftui/core/api"
)

// reportProgress ends a command that acted on an instance: what was done, and what happens next.
func (s *session) reportProgress(instance api.Instance, done string) error {
	defer s.warnOfTrouble(instance)
	return s.showProgress(instance, done)
}

// reportWork is reportProgress for a command that set an instance going. It fails if that work has.
func (s *session) reportWork(instance api.Instance, done string) error {
	if err := s.showProgress(instance, done); err != nil {
		return err
	}
	s.remark(instance.Notice)
	return instance.Trouble()
}

func (s *session) showProgress(instance api.Instance, done string) error {
	return show(s, instance, func(instance api.Instance) {
		s.say("%s", done)
		s.describeProgress(instance)
	})
}

func (s *session) describeProgress(instance api.Instance) {
	s.say("Instance %s is %s%s.", instance.ID, instance.State, labelled(": ", instance.Reason))
	for _, place := range instance.Waiting {
		s.say("  %s: %s", place.Title, describeWait(place))
	}
}

// warnOfTrouble tells even a caller who asked for JSON that an instance will not go on by itself,
// and reports whether that is so.
func (s *session) warnOfTrouble(instance api.Instance) (troubled bool) {
	trouble := instance.Trouble()
	if trouble != nil {
		s.notice("warning: %v", trouble)
	}
	s.remark(instance.Notice)
	return trouble != nil
}

// describeWait says what an instance waits for, with the id that the next command needs.
func describeWait(place api.Waiting) string {
	due := optionalMoment(place.Due)
	switch place.Kind {
	case api.WaitTask:
		return "task " + place.Task + labelled(" waits for ", place.Holder) + labelled(", due ", due)
	case api.WaitTimer:
		return "waits until " + due
	case api.WaitRetry:
		return "will be tried again at " + due + labelled(": ", place.Message)
	case api.WaitExternal:
		return "waits for a callback" + labelled(" with the token ", place.Token) + labelled(": ", place.Message)
	case api.WaitChild:
		return "waits for instance " + place.Child + labelled(", which is with ", place.Holder) + describeHoldup(place)
	case api.WaitFailed:
		return "failed" + labelled(": ", place.Message)
	default:
		return "at work" + when(place.Progress > 0, fmt.Sprintf(" (%.0f%%)", 100*place.Progress)) + labelled(": ", place.Message)
	}
}

func describeHoldup(place api.Waiting) string {
	if place.Holdup == nil {
		return ""
	}
	return "; " + place.Holdup.String()
}

// standing says in a table cell where an instance is.
func standing(instance api.Instance) string {
	places := make([]string, len(instance.Waiting))
	for i, place := range instance.Waiting {
		places[i] = place.Title + labelled(" with ", place.Holder) + when(place.Kind == api.WaitFailed, " failed")
		if place.Holdup != nil {
			places[i] += " (" + place.Holdup.String() + ")"
		}
	}
	return phrase("; ", commas(places), instance.Reason)
}

func (s *session) describeHistory(history []api.Event) {
	part(s, "History", history, func(e api.Event) []string {
		comment := when(e.Comment != "", "“"+e.Comment+"”")
		return []string{
			moment(e.Time), strings.ReplaceAll(e.Event, "_", " "), e.Title,
			e.By + labelled(" via ", e.Actor), phrase(" · ", e.Route, comment, e.Detail),
		}
	})
}
