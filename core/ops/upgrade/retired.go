package upgrade

import "github.com/wftui/wftui/storage"

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple movedPublication

// The retired tables that no migration reads. They are declared so that older backups can be checked and loaded.

type movedPublication struct {
	NodeID []byte
	Paths  []string
}

var _ = storage.NewTable("publication left behind", func(m *movedPublication) string { return string(m.NodeID) }).Retired(2)
