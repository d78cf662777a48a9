package simulation

import (
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
)

func duration(text string) time.Duration {
	d, err := time.ParseDuration(text)
	if err != nil {
		panic(err)
	}
	return d
}

func (s *sim) releaseStep(*choices) error {
	if !s.checkpoint.holding() {
		panic(&impossible{})
	}
	return s.checkpoint.release()
}

// wait lets an hour pass, or less if a timer is due sooner.
func (s *sim) wait(*choices) error {
	length := time.Hour
	for _, instance := range s.now.instances {
		for _, waiting := range instance.Waiting {
			if instance.State == api.Running && waiting.Due != nil {
				length = min(length, max(0, s.w.Clock.Until(*waiting.Due)))
			}
		}
	}
	s.advance(length)
	return nil
}

// downtime leaves the workspace closed while several timers fall due.
func (s *sim) downtime(c *choices) error {
	length := duration(c.oneOf("2h", "5h"))
	if s.checkpoint.holding() {
		panic(&impossible{}) // the held step would race with the timers
	}
	s.w.Restart()
	s.advance(length)
	return nil
}

// reopen stops the workspace, perhaps in the middle of a step, and has the next owner take up its work.
func (s *sim) reopen(*choices) error {
	s.w.Drain()
	if err := s.checkpoint.release(); fault.CodeOf(err) != fault.Unavailable {
		s.w.Must(err)
	}
	s.w.Restart()
	s.advance(0)
	return nil
}

// advance moves the clock, and has the product do all that is due.
func (s *sim) advance(d time.Duration) {
	s.w.Advance(d)
	s.caughtUp = s.w.Clock.Now()
}
