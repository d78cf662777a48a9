package access_test

import (
	"testing"

	"github.com/wftui/wftui/core/access"
)

func TestATableMayBeginWithAColumnOfNumbers(t *testing.T) {
	rows, _, err := access.ReadTable("# the team\n#;name\n1;editor\n#2;counsel\n", access.User)
	if err != nil || len(rows) != 2 || rows[0].Name != "editor" || rows[1].Name != "counsel" {
		t.Errorf("got %+v, %v", rows, err)
	}
}
