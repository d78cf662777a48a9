package host

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wftui/wftui/core/workflow/plugin"
)

// recordDelay is how much of a plugin's counts and log a kill -9 can lose. It runs on real time.
const recordDelay = time.Second

// recorder keeps a plugin's status in a file, for the next process that owns the workspace. The file
// is only for people to read, so it is not synced, and one that cannot be read or written is done without.
type recorder struct {
	path   string
	status func() plugin.Status
	due    atomic.Bool

	mu      sync.Mutex
	stopped bool
}

// changed has the status written soon. It may be called on nil, for a candidate.
func (r *recorder) changed() {
	if r != nil && !r.due.Load() && !r.due.Swap(true) {
		time.AfterFunc(recordDelay, r.write)
	}
}

func (r *recorder) write() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stopped || !r.due.Swap(false) {
		return
	}
	encoded, err := json.Marshal(r.status())
	if errors.Join(err, os.MkdirAll(filepath.Dir(r.path), 0o700), os.WriteFile(r.path+".new", encoded, 0o600)) == nil {
		_ = os.Rename(r.path+".new", r.path)
	}
}

// stop leaves the file to the next version, or to the next process.
func (r *recorder) stop() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stopped = true
}

// record takes up where an earlier process left this version's status, and keeps it from now on.
func (s *supervisor) record() {
	s.recorder = &recorder{path: filepath.Join(s.host.config.Dir, statusDir, s.program.Name+".json"), status: s.status}
	s.journal.changed = s.recorder.changed
	var earlier plugin.Status
	encoded, err := os.ReadFile(s.recorder.path)
	if err != nil || json.Unmarshal(encoded, &earlier) != nil || earlier.Checksum != s.program.Checksum {
		return
	}
	s.journal.lines, s.restarts = earlier.Log, earlier.Restarts
	if earlier.Health == plugin.Failing {
		s.problem = errors.New(earlier.Problem)
	}
	for _, part := range earlier.Parts {
		for _, h := range s.handlers {
			if keyOf(h.info) == keyOf(part.Info) {
				h.stats = plugin.Part{Calls: part.Calls, Failures: part.Failures, Slowest: part.Slowest}
				h.spent = part.Mean * time.Duration(part.Calls)
			}
		}
	}
}
