package demo

import "github.com/wftui/wftui/core/api"

// interruptions leave one request aborted, one suspended and one stale.
func interruptions(s *script) {
	s.start(28*day, author, "request_for_activation", "/news/regatta", "").
		control(27*day, author, api.ActionTerminate, "Too early: the regatta has no date yet.")

	s.start(15*day, editor, "request_for_activation", "/legal", "Adds the Farhaven route to the small print.").
		control(14*day, admin, api.ActionSuspend, "On hold until the harbour confirms a berth.")

	s.start(35*day, author, "quick-review", "/on-board", "")
	s.at(33*day, admin, call(api.DeleteModel, api.DeleteModelRequest{ID: "quick-review"}))
}
