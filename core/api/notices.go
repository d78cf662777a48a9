package api

// SetNotices chooses when a user is emailed: the caller, or for administrators, anyone.
var SetNotices = declare[NoticesRequest, User]("user.notify", Users, Writes)

// Notices says when a user is emailed about tasks, decisions, comments and failures.
type Notices string

// The choices.
const (
	NoticesNow   Notices = "now"
	NoticesDaily Notices = "daily"
	NoticesNever Notices = "never"
)

// NoticesRequest replaces a user's choice.
type NoticesRequest struct {
	User    string  `json:"user,omitempty"` // the caller by default
	Notices Notices `json:"notices"`
}
