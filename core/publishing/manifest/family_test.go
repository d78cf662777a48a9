package manifest_test

import (
	"testing"

	"github.com/wftui/wftui/core/publishing/manifest"
)

func TestWithdrawalsComeBeforeThePublicationsThatMayTakeTheirNames(t *testing.T) {
	m := news()
	m.Entries = append(m.Entries, manifest.Entry{Path: "/News", Action: manifest.Withdraw, Reason: manifest.Requested})
	if families := m.Families(); len(families) != 3 || families[0][0].Path != "/News" {
		t.Errorf("the families are %+v", families)
	}
}
