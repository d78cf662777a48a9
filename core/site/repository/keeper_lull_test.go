package repository

import (
	"testing"
	"time"
)

func TestARebuildWaitsForAPauseButNotForEver(t *testing.T) {
	start := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	var l lull
	if l.hasCome(5, start) || l.hasCome(6, start.Add(lullLength)) || l.hasCome(6, start.Add(lullLength+lullLength/2)) {
		t.Error("it goes ahead while background work goes on")
	}
	if !l.hasCome(6, start.Add(2*lullLength)) {
		t.Error("it does not go ahead in a pause")
	}
	if !l.hasCome(7, start.Add(lullPatience)) {
		t.Error("it waits for ever")
	}
}
