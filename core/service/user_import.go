package service

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/workflow/engine"
)

func (c *call) importPeople(request api.ImportPeopleRequest) (api.ImportedPeople, error) {
	file, kind := cmp.Or(request.Name, "the table"), access.User
	if request.Groups {
		kind = access.Group
	}
	refuse := func(why error) error { return fault.Invalid.New("%.300s: %v; nothing was imported", file, why) }
	rows, unused, err := access.ReadTable(request.Text, kind)
	if err != nil {
		return api.ImportedPeople{}, refuse(err)
	}
	return writeUnless(request.DryRun, c, func(change *engine.Change) (api.ImportedPeople, error) {
		done, err := access.Import(change.Tx, rows)
		if err != nil {
			return api.ImportedPeople{}, refuse(err)
		}
		for _, name := range slices.Concat(done.Groups, done.Users, done.Changed) {
			p := access.Get(change.Tx, name)
			c.audit(change, name, fmt.Sprintf("%s in [%s], email %q, keys %d, disabled %t", p.Kind, strings.Join(p.MemberOf, ", "), p.Email, len(p.Keys), p.Disabled))
		}
		result := api.ImportedPeople{
			Users: len(done.Users), Groups: len(done.Groups), Changed: len(done.Changed), Unchanged: len(done.Unchanged), Warnings: []string{},
		}
		if len(unused) > 0 {
			result.Warnings = append(result.Warnings, fmt.Sprintf("the columns %.80q are not used", unused))
		}
		return result, nil
	})
}
