package access

import (
	"regexp"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/storage"
)

// MaxNameBytes is the length of the longest name.
const MaxNameBytes = 128

var validName = regexp.MustCompile(`^[\pL\pN][\pL\pN._@+-]*( [\pL\pN._@+-]+)*$`)

// CheckName refuses what cannot name a user or a group.
func CheckName(name string) error {
	if len(name) > MaxNameBytes {
		return fault.Invalid.New("the name %.40q… is longer than %d bytes", name, MaxNameBytes)
	}
	if !validName.MatchString(name) {
		return fault.Invalid.New("%q cannot be a name; start with a letter or digit, and use only those, single spaces and . _ @ + -", name)
	}
	return nil
}

// Add creates a principal that has no memberships and no grants.
func Add(tx *storage.Tx, name string, kind Kind) error {
	if err := CheckName(name); err != nil {
		return err
	}
	if taken := Principals.Get(tx, strings.ToLower(name)); taken != nil {
		return fault.Conflict.New("the %s %s already exists", taken.Kind, taken.Name)
	}
	if gone := leavers.Get(tx, strings.ToLower(name)); gone != nil {
		return fault.Conflict.New("%s is a removed user's name, and would inherit their tasks, claims, requests and decisions; "+
			"choose another, or accept that with 'wftui user add --inherit'", gone.Name)
	}
	Principals.Put(tx, &Principal{Name: name, Kind: kind})
	return nil
}

// FreeName lets a removed user's name be used again, and reports whether it was one.
func FreeName(tx *storage.Tx, name string) bool {
	reserved := leavers.Get(tx, strings.ToLower(name)) != nil
	leavers.Delete(tx, strings.ToLower(name))
	return reserved
}

// SetEmail sets a user's address or a group's list address; "" clears it.
func SetEmail(tx *storage.Tx, name, email string) (err error) {
	if email != "" {
		if email, err = mail.ParseAddress(email); err != nil {
			return err
		}
	}
	return update(tx, name, func(p *Principal) error {
		p.Email = email
		return nil
	})
}

// SetDisabled shuts a user or service user out, or lets them back in. They keep all that they had.
func SetDisabled(tx *storage.Tx, name string, disabled bool) error {
	return update(tx, name, func(p *Principal) error {
		switch p.Disabled = disabled; {
		case p.Kind == Group:
			return fault.Invalid.New("%s is a group, and cannot be disabled or enabled", name)
		case name == Admin && disabled:
			return fault.Conflict.New("%s cannot be disabled", Admin)
		}
		return nil
	})
}

// IsBuiltIn reports whether the product itself relies on a principal.
func IsBuiltIn(name string) bool {
	return slices.Contains([]string{Admin, Administrators, Everyone, WorkflowService}, name)
}

// Remove deletes a principal with its grants, keys and tokens, and ends the memberships and absences
// that name it, so that none of these pass to a later namesake. A user's name stays reserved.
func Remove(tx *storage.Tx, name string) error {
	removed, err := Find(tx, name)
	if err != nil {
		return err
	}
	if IsBuiltIn(name) {
		return fault.Conflict.New("%s is built in, and cannot be removed", name)
	}
	for _, member := range DirectMembers(tx, name) {
		if err := Leave(tx, member.Name, name); err != nil {
			return err
		}
	}
	for p := bySubstitute.First(tx, name); p != nil; p = bySubstitute.First(tx, name) {
		if err := SetAbsence(tx, p.Name, nil); err != nil {
			return err
		}
	}
	for t := tokensByUser.First(tx, name); t != nil; t = tokensByUser.First(tx, name) {
		tokens.Delete(tx, t.ID)
	}
	if removed.Kind == User {
		leavers.Put(tx, &leaver{name})
	}
	Principals.Delete(tx, strings.ToLower(name))
	return nil
}
