package api

import "time"

// Operations on the calendar. A user sees the entries for what they may read, and moves or cancels those for
// what they may publish.
var (
	ListCalendar        = declare[None, []CalendarEntry]("calendar.list", Users, Reads)
	MoveCalendarEntry   = declare[CalendarRequest, None]("calendar.move", Users, Writes|Waits)
	CancelCalendarEntry = declare[CalendarRequest, None]("calendar.cancel", Users, Writes|Waits)
)

// CalendarKind says what has put an entry on the calendar. With a colon, it begins the entry's ID.
type CalendarKind string

// The kinds of calendar entry.
const (
	ReleaseStart CalendarKind = "release"
	ReleaseEnd   CalendarKind = "end"
	Schedule     CalendarKind = "schedule" // an instance that waits for its time
	OnTime       CalendarKind = "onTime"
	OffTime      CalendarKind = "offTime"
)

// CalendarEntry is something that is to go live or come down. It has a Path or a Release.
type CalendarEntry struct {
	ID       string       `json:"id"`
	Kind     CalendarKind `json:"kind"`
	Time     time.Time    `json:"time"`
	Action   PublicAction `json:"action"`
	Path     string       `json:"path,omitempty"`
	Release  string       `json:"release,omitempty"`
	Instance string       `json:"instance,omitempty"`
	By       string       `json:"by,omitempty"`
	Note     string       `json:"note,omitempty"`
}

// Subject names what the entry is about.
func (e CalendarEntry) Subject() string {
	if e.Release != "" {
		return "release " + e.Release
	}
	return e.Path
}

// CalendarRequest names an entry, and for a move its new time.
type CalendarRequest struct {
	ID string `json:"id"`
	At string `json:"at,omitempty"` // a time with its zone, or how long from now
}
