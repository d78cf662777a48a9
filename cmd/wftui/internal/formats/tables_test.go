package formats

import (
	"slices"
	"testing"

	"github.com/wftui/wftui/storage"
)

// format1Tables never changes.
var format1Tables = []string{
	"agreed value", "audit entry", "binding", "decision", "delivery", "digest", "document", "draft", "history",
	"instance", "launcher", "launcher firing", "launcher restraint", "launcher review", "launcher roster", "leaver",
	"letter", "mail delivery", "model", "model draft", "model version", "notice", "number", "pause", "principal",
	"publication", "publication left behind", "purge", "receipt", "reminded group", "reminder batch", "reminder email",
	"reminder rule", "remote delivery", "removed payload", "repair", "restore", "revision", "run", "run failure",
	"run paths", "run statuses", "server", "start key", "token",
}

// A table that is simply deleted from the code would stay on disk for ever, and a backup that holds it
// would no longer restore.
func TestEveryReleasedTableIsStillDeclared(t *testing.T) {
	for _, name := range format1Tables {
		if !slices.ContainsFunc(storage.Spaces(), func(s storage.Space) bool { return s.Name == name }) {
			t.Errorf("format 1 has the table %q; keep its declaration, with Retired if it is no longer used", name)
		}
	}
}
