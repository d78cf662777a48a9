package content

import (
	"encoding/binary"
	"math"

	"github.com/google/uuid"
)

// FamilyBytes is the length of an id's Family.
const FamilyBytes = 14

// Family is the start of an id, which the nodes that were made together share. A document's ids are
// therefore cheap to store, and one term in the search index finds them all.
func (id ID) Family() [FamilyBytes]byte { return [FamilyBytes]byte(id[:]) }

// IDSource makes the ids of one document's new nodes. The zero value is ready for use.
type IDSource struct {
	last ID
	left int
}

// Next returns an id that no node has had.
func (s *IDSource) Next() ID {
	if s.left == 0 {
		s.last, s.left = ID(uuid.Must(uuid.NewV7())), math.MaxUint16
	}
	s.left--
	serial := s.last[FamilyBytes:]
	binary.BigEndian.PutUint16(serial, binary.BigEndian.Uint16(serial)+1)
	return s.last
}

// ImportedID returns the node's jcr:uuid, by which it can be named too, so that ids from AEM keep working.
func (n *Node) ImportedID() (ID, bool) {
	value, ok := n.Props[UUIDProp]
	if !ok {
		return ID{}, false
	}
	id, err := uuid.Parse(value.Text())
	return ID(id), err == nil
}
