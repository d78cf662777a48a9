package demo

import "github.com/wftui/wftui/core/api"

// reviews use the built-in request_for_activation.
func reviews(s *script) {
	const model = "request_for_activation"

	s.start(30*day, author, model, "/on-board/pets", "The ticket office is asked about this every day.").
		decide(29*day, reviewer, "Approve", "Clear and short.")

	s.edit(9*day+hour, editor, "/on-board/accessibility",
		rewording{"Three of our four vessels", "All our vessels"},
		rewording{"48 hours ahead", "when you book, or at the ticket office,"})
	s.start(9*day, editor, model, "/on-board/accessibility", "Brought up to date after the access audit.").
		act(8*day, reviewer, api.ActionComment, "Does the Petrel's lift work at sea? I have asked the crew.")

	// The second round of this one has a slip in the mended price.
	s.edit(2*day+hour, author, "/fares/season-tickets", rewording{"96.00", "109.00"}, rewording{"on Sundays", "at weekends"})
	tickets := s.start(2*day, author, model, "/fares/season-tickets", "This year's price, and a better guest offer.").
		comment(44*hour, reviewer, api.CommentRequest{Quote: "109.00", Text: "The board agreed on 99.00."}).
		decide(43*hour, reviewer, "Reject", "The price is not the one that was agreed.")
	s.edit(26*hour, author, "/fares/season-tickets", rewording{"109.00", "990.00"})
	tickets.comment(25*hour+30*minute, author, api.CommentRequest{Reply: "1", Text: "Thank you, @reviewer. I had the draft budget."}).
		decide(25*hour, author, "", "Price corrected.").
		act(20*hour, reviewer, api.ActionClaim, "")

	s.start(27*hour, author, model, "/routes/seal-rock", "New page for the summer season.").
		comment(23*hour, secondReviewer, api.CommentRequest{Quote: "Dogs cannot land", Suggest: new("Leave dogs at home"), Text: "Plainer."}).
		decide(22*hour, secondReviewer, "Reject", "Please say how long visitors have ashore.")

	s.edit(3*hour, editor, "/on-board/cafe", rewording{"cards and cash", "cards only"}, rewording{"ten minutes", "five minutes"})
	s.start(170*minute, editor, model, "/on-board/cafe", "The café no longer takes cash.")
}
