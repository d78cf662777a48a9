package simulation

// operation is something that a person does, or that happens to the workspace.
type operation struct {
	name   string
	weight int // how often it is drawn, relative to the others
	// do returns the product's refusal, if any. It makes all its choices before it changes anything.
	do func(*sim, *choices) error
}

var operations = []operation{
	{"add", 5, (*sim).addPage},
	{"upload", 3, (*sim).uploadAsset},
	{"edit", 12, (*sim).editPage},
	{"move", 3, (*sim).move},
	{"delete", 1, (*sim).remove},
	{"import", 2, (*sim).importPage},
	{"search", 2, (*sim).search},

	{"restore", 2, (*sim).restore},
	{"erase", 1, (*sim).erase},
	{"overwrite", 1, (*sim).overwrite},
	{"undo", 2, (*sim).undo},
	{"rollback", 3, (*sim).rollBack},

	{"start", 16, (*sim).start},
	{"bulk", 3, (*sim).bulk},
	{"look", 5, (*sim).look},
	{"decide", 30, (*sim).decide},
	{"suggest", 3, (*sim).suggest},
	{"delegate", 2, (*sim).delegate},
	{"control", 5, (*sim).control},
	{"migrate", 2, (*sim).migrate},
	{"purge", 1, (*sim).purge},

	{"protect", 1, (*sim).protect},
	{"unprotect", 2, (*sim).unprotect},
	{"audit", 1, (*sim).audit},

	{"submit-release", 2, (*sim).submitRelease},
	{"decide-release", 4, (*sim).decideRelease},
	{"steer-release", 4, (*sim).steerRelease},
	{"release", 6, (*sim).releaseStep},
	{"wait", 6, (*sim).wait},
	{"downtime", 1, (*sim).downtime},
	{"reopen", 1, (*sim).reopen},
}

// invariant is something that must hold whenever the workspace is at rest.
type invariant struct {
	name   string
	check  func(*sim)
	costly bool // it is checked only after the last operation
}

var invariants = []invariant{
	{name: "nothing panics or logs an error", check: (*sim).logIsQuiet},
	{name: "content is what was written", check: (*sim).contentMatches},
	{name: "no step is lost", check: (*sim).nothingIsStuck},
	{name: "a review is among its initiator's requests", check: (*sim).reviewsAreAmongRequests},
	{name: "no step is doubled", check: (*sim).stepsCountOnce},
	{name: "what goes live was cleared", check: (*sim).liveChangesAreCleared},
	{name: "success means done", check: (*sim).completedRequestsTookEffect},
	{name: "no release is partly live", check: (*sim).noReleaseIsPartlyLive},
	{name: "take-downs happen", check: (*sim).takeDownsHappen},
	{name: "the log replays to the publish folder", check: (*sim).logReplays},
	{name: "the log names authors and approvers", check: (*sim).logNamesPeople},
	{name: "only the public form goes out", check: (*sim).nothingPrivateIsLive},
	{name: "check is clean", check: (*sim).checkIsClean, costly: true},
}

// liveRules must all allow a request to make a change to the publish folder. Each returns its objection, or "".
var liveRules = []func(*sim, *request, liveChange) string{
	(*sim).outsideRequest,
	(*sim).tooEarly,
	(*sim).lacksApprovals,
	(*sim).passesRefusal,
	(*sim).passesOpenReview,
	(*sim).passesProtection,
	(*sim).undoesNewerDecision,
}
