package upgrade

import (
	"slices"
	"testing"

	"github.com/wftui/wftui/storage"
)

func TestMigrationsAreOrderedAndNamed(t *testing.T) {
	for i, migration := range migrations {
		same := func(other storage.Migration) bool {
			return other.Format == migration.Format && other.Name == migration.Name
		}
		switch {
		case migration.Format <= OldestFormat || migration.Format > storage.Format:
			t.Errorf("%q leads to format %d", migration.Name, migration.Format)
		case i > 0 && migration.Format < migrations[i-1].Format:
			t.Errorf("%q follows a migration to a later format", migration.Name)
		case migration.Name == "" || slices.ContainsFunc(migrations[:i], same):
			t.Errorf("%q needs a name of its own, under which its progress is stored", migration.Name)
		}
	}
}
