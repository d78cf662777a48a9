package badger

import "github.com/wftui/wftui/storage"

// Scrub implements storage.Scrubber. What an open snapshot can still read stays until a later compaction.
func (s *Store) Scrub() error {
	const anyGarbage = 0.001
	s.reclaiming.Lock()
	defer s.reclaiming.Unlock()
	if err := s.checkSpace(nil); err != nil {
		return err
	}
	if err := s.emptyBuffer(); err != nil {
		return err
	}
	if err := s.closeLogFile(); err != nil {
		return err
	}
	return s.reclaim(anyGarbage)
}

// closeLogFile fills the newest file of the value log, which Badger never collects, if there is anything
// in the log. Only values over the threshold go there.
func (s *Store) closeLogFile() error {
	options := s.db.Opts()
	if s.logSize() < options.ValueThreshold {
		return nil
	}
	padding := []storage.Write{{Key: flushKey, Value: make([]byte, options.ValueThreshold+1)}}
	for range options.ValueLogFileSize/options.ValueThreshold + 1 {
		if err := s.Commit(padding); err != nil {
			return err
		}
	}
	return s.Commit([]storage.Write{{Key: flushKey}})
}
