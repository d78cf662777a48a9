package demo

import "github.com/wftui/wftui/core/api"

// legalReviews show a plugin's step, a second round after a rejection, and escalation after three days.
func legalReviews(s *script) {
	const model = "publish-approval"

	s.start(25*day, editor, model, "/news/harbour-works", "Work starts next week.").
		decide(24*day, counsel, "Approve", "No concerns.")

	s.at(20*day, admin, call(api.Protect, api.Protection{Path: sitePath + "/legal/conditions", Models: []string{model}}))
	s.edit(19*day+hour, editor, "/legal/conditions",
		rewording{"within 30 days", "within seven days"},
		rewording{"two hours late, you may claim a quarter", "one hour late, you may claim half"})
	s.start(19*day, editor, model, "/legal/conditions", "Better compensation, to go with the new fares.").
		act(18*day, counsel, api.ActionComment, "Our insurer has to see this first.")

	s.edit(12*day+hour, author, "/fares",
		rewording{"18.00", "19.00"}, rewording{"9.00. Children under five", "9.50. Children under seven"},
		rewording{"until 24 hours", "free of charge until two hours"})
	s.start(12*day, author, model, "/fares", "This year's fares.")

	s.edit(8*day+hour, editor, "/legal/privacy", rewording{"24 months", "12 months"})
	s.start(8*day, editor, model, "/legal/privacy", "We now keep bookings for half as long.")

	ferry := s.start(4*day, author, model, "/news/electric-ferry", "The press release goes out on Friday.").
		decide(3*day, counsel, "Reject", `We cannot prove "the greenest ferry in the world".`)
	s.edit(26*hour, author, "/news/electric-ferry", rewording{"She is the greenest ferry in the world.", "She burns no fuel on the crossing."})
	ferry.decide(25*hour, author, "", "Replaced the claim with one that we can prove.")

	s.start(5*hour, author, model, "/news/summer-timetable", "Booking opens soon, so this one is urgent.")
}
