package launcher

import "time"

// Launchers match inside the commit loop, so the time that their patterns may take is limited.
const (
	MaxMatchTime = 250 * time.Millisecond // that a launcher can save up

	timePerChange = 5 * time.Millisecond   // what a change gets when nothing is saved up
	timePerNode   = 100 * time.Microsecond // so that a large import is no reason to run out
	refillShare   = 20                     // a launcher saves up one part in so many of the time that passes
)

// allowance is the time that one launcher's patterns have left. It lasts from one change to the next, so a
// slow pattern costs the commit loop a quarter of a second once, and not for each edit of a bulk run.
type allowance struct {
	left     time.Duration
	refilled time.Time
}

// beginChange adds what has been saved up since the change before. The first change gets the most there is.
func (a *allowance) beginChange() {
	now := time.Now()
	saved := now.Sub(a.refilled) / refillShare
	a.left, a.refilled = min(max(a.left+saved, timePerChange), MaxMatchTime), now
}

// addNodes pays for matching that many nodes.
func (a *allowance) addNodes(n int) {
	a.left = min(a.left, MaxMatchTime) + time.Duration(n)*timePerNode
}
