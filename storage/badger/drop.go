package badger

import "github.com/wftui/wftui/storage"

// Drop implements storage.Store. It gives the disk space back at once.
func (s *Store) Drop(spaces []storage.Space) error {
	s.reclaiming.Lock()
	defer s.reclaiming.Unlock()
	s.writing.Lock()
	defer s.writing.Unlock()
	if err := s.drain(); err != nil {
		return err
	}
	var prefixes [][]byte
	for _, space := range spaces {
		prefixes = append(prefixes, space.Prefix[:])
	}
	defer s.hot.drops.Add(1)
	return s.db.DropPrefix(prefixes...)
}
