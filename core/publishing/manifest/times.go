package manifest

import "time"

// IsIdle reports whether nothing happens to an entry's path, which is only listed with what brings it along.
func (e Entry) IsIdle() bool { return e.Unchanged && e.Reason != Requested }

// ExpiresFirst reports whether a publication's offTime will have come by the time that it could go live. What
// is live already and only goes along keeps the offTime that it has, which may have been moved in the calendar.
func (e Entry) ExpiresFirst(now time.Time) bool {
	return e.Action == Publish && !e.IsIdle() && !e.OffTime.IsZero() && (!e.OffTime.After(now) || !e.OffTime.After(e.OnTime))
}

// CallsOff reports whether a withdrawal is of something that is not live, and waits for its time.
func (e Entry) CallsOff() bool { return e.Action == Withdraw && e.Live == "" && !e.Unchanged }
