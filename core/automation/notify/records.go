package notify

import (
	"cmp"
	"time"

	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple notice digest
//msgp:newtime
//msgp:timezone utc

// The pace of digests.
const (
	// Quiet is how long a digest waits for a further notice.
	Quiet = 3 * time.Second
	// LongestWait ends that wait while people's notices keep coming. Those of bulk runs and launchers wait for an Interval.
	LongestWait = time.Minute
	// Interval is the time in which a user or group gets at most PerInterval digests, and at most one
	// that only bulk runs and launchers have caused.
	Interval    = 10 * time.Minute
	PerInterval = 5
	// DailyHour is when daily digests go, in the calendar's zone.
	DailyHour = 8
)

// event is what a notice tells of.
type event string

const (
	taskWaits   event = ""
	wasRejected event = "rejected"
	commented   event = "commented"
	mentioned   event = "mentioned"
	wentLive    event = "live"
	stepFailed  event = "failed"
	hasEnded    event = "ended"
	wasTold     event = "message"
)

// route is the way that a digest takes.
type route string

const (
	byMail    route = ""        // to the people behind a user or a group
	daily     route = "daily"   // to one user, who has asked for that
	byWebhook route = "webhook" // to a group's channel
)

// digestKey starts with a sign that no name does, unless it is the name.
func digestKey(to string, via route) string {
	if via == byMail {
		return to
	}
	return "$" + string(via) + " " + to
}

// notice is an event that waits for its digest.
type notice struct {
	To       string // whose digest it is in
	Instance uint64 // 0 if it is about none
	Token    int
	Overdue  bool // the task has timed out, rather than opened

	Via     route
	For     string // whom it was meant for, if it has been passed on to a channel or a daily digest
	Event   event
	Number  uint64 // tells apart the notices that are not of tasks
	Time    time.Time
	By      string
	Text    string
	Path    string // that it is about, if not the instance's payload
	Subject string // of a message
	Command string // that shows what it is about, if not the instance
}

func (n *notice) key() string {
	key := storage.Fields(digestKey(n.To, n.Via)) + storage.Ascending(n.Instance) + storage.Ascending(uint64(n.Token))
	if n.Event != taskWaits {
		key += storage.Ascending(n.Number)
	}
	return key
}

func (n *notice) addressee() string { return cmp.Or(n.For, n.To) }

// digest times the notices to one user, group or channel.
type digest struct {
	To          string
	First, Last time.Time // of those that wait
	Received    int       // ever
	Sent        time.Time // of the last that only background work had caused

	Via      route
	Prompt   bool        // not all that wait come from background work
	Recent   []time.Time // of the last PerInterval that were sent, oldest first
	Morning  time.Time   // when a daily one goes
	Unlisted int         // notices that a daily one only counts
}

func (d *digest) key() string { return digestKey(d.To, d.Via) }

func (d *digest) due() time.Time {
	switch {
	case d.First.IsZero():
		return time.Time{}
	case d.Via == daily:
		return d.Morning
	}
	longest := Interval
	if d.Prompt {
		longest = LongestWait
	}
	return later(earlier(d.Last.Add(Quiet), d.First.Add(longest)), d.allowed())
}

// allowed returns the time from which another digest may go.
func (d *digest) allowed() (from time.Time) {
	if len(d.Recent) == PerInterval {
		from = d.Recent[0].Add(Interval)
	}
	if !d.Prompt {
		from = later(from, d.Sent.Add(Interval))
	}
	return from
}

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

var (
	notices    = storage.NewTable("notice", (*notice).key)
	digests    = storage.NewTable("digest", (*digest).key)
	dueDigests = scheduler.Declare(digests, "digests", (*digest).due)
)

const noticeNumbers storage.Sequence = "notice"
