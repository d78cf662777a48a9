package storetest

import "github.com/wftui/wftui/storage"

//go:generate go tool msgp -io=false -tests=false -unexported

// note is the record that the suite stores.
type note struct {
	Key  string
	Tags []string
	Body string
}

func tagKeys(n *note, keys *storage.Keys) {
	for _, tag := range n.Tags {
		keys.Add(tag)
	}
}

var (
	notes       = storage.NewTable("test note", func(n *note) string { return n.Key }).ShortLived()
	notesByTag  = notes.Index("tag", tagKeys)
	notesPerTag = notes.Counter("tag", tagKeys)
)
