package cli

import (
	"github.com/spf13/cobra"

	"github.com/wftui/wftui/core/api"
)

func calendarCommand(s *session) *cobra.Command {
	command := listCommand(s, "calendar", "List all that is to go live or come down", `
		wftui calendar
		wftui calendar move schedule:12 --at '2027-03-02 09:00 Europe/Berlin'`,
		listing[api.CalendarEntry]{
			empty:   "Nothing is scheduled to go live or come down.",
			columns: []string{"TIME", "ACTION", "WHAT", "BY", "ID", "NOTE"},
			row: func(e api.CalendarEntry) []string {
				return []string{moment(e.Time), string(e.Action), e.Subject(), e.By, e.ID, e.Note}
			},
			all: func([]string) ([]api.CalendarEntry, error) { return api.ListCalendar.Call(s.ctx, s, api.None{}) },
		})
	command.AddCommand(calendarMove(s), calendarCancel(s))
	return command
}

func calendarMove(s *session) *cobra.Command {
	var at string
	command := s.command("move ID", "Give an entry of the calendar another time", "wftui calendar move offTime:/content/site/en/offer --at 7d",
		func(args []string) error {
			return report(s, api.MoveCalendarEntry, api.CalendarRequest{ID: args[0], At: at}, func(api.None) { s.say("Moved %s.", args[0]) })
		})
	nonEmptyFlag(command.Flags(), &at, "at", "the new `TIME` with its zone, or how long from now")
	command.MarkFlagsOneRequired("at")
	return command
}

func calendarCancel(s *session) *cobra.Command {
	return s.command("cancel ID", "Call an entry of the calendar off", "wftui calendar cancel schedule:12", func(args []string) error {
		return report(s, api.CancelCalendarEntry, api.CalendarRequest{ID: args[0]}, func(api.None) { s.say("Cancelled %s.", args[0]) })
	})
}
