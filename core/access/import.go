package access

import (
	"reflect"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/storage"
)

// Imported names the users and groups that a table has touched, in the table's order.
type Imported struct {
	Users, Groups      []string // that are new
	Changed, Unchanged []string
}

// importer remembers how each principal was before the import; a new one as nil.
type importer struct {
	tx     *storage.Tx
	before map[string]*Principal
	order  []string
	emails map[string]Row // the first row that gave each name an address
}

// Import adds the users and groups of some rows, and the groups that they are to join. To those that exist it
// adds memberships and keys, and takes none away. A name may have several rows, in any order.
// After an error, which names the line, the transaction must be given up.
func Import(tx *storage.Tx, rows []Row) (Imported, error) {
	im := &importer{tx: tx, before: map[string]*Principal{}, emails: map[string]Row{}}
	for _, pass := range []func(Row) error{im.create, im.joinGroups, im.addMembers, im.describe} {
		for _, row := range rows {
			if err := pass(row); err != nil {
				return Imported{}, fault.Invalid.New("line %d: %v", row.Line, err)
			}
		}
	}
	var result Imported
	for _, name := range im.order {
		switch before, after := im.before[name], Get(tx, name); {
		case before == nil && after.Kind == Group:
			result.Groups = append(result.Groups, name)
		case before == nil:
			result.Users = append(result.Users, name)
		case reflect.DeepEqual(before, after):
			result.Unchanged = append(result.Unchanged, name)
		default:
			result.Changed = append(result.Changed, name)
		}
	}
	return result, nil
}

// touch is called before a principal is changed or added.
func (im *importer) touch(name string) {
	if _, known := im.before[name]; !known {
		im.before[name], im.order = Get(im.tx, name), append(im.order, name)
	}
}

func (im *importer) create(row Row) error {
	im.touch(row.Name)
	existing := Get(im.tx, row.Name)
	switch {
	case existing == nil:
		return Add(im.tx, row.Name, row.Kind)
	case existing.Kind == row.Kind, existing.Kind == Service && row.Kind == User && !row.KindGiven:
		return nil
	default:
		return fault.Conflict.New("%s is a %s, not a %s", row.Name, existing.Kind, row.Kind)
	}
}

func (im *importer) joinGroups(row Row) error {
	for _, group := range row.Groups {
		if Get(im.tx, group) == nil {
			im.touch(group)
			if err := Add(im.tx, group, Group); err != nil {
				return err
			}
		}
		if err := Join(im.tx, row.Name, group); err != nil {
			return err
		}
	}
	return nil
}

func (im *importer) addMembers(row Row) error {
	for _, member := range row.Members {
		im.touch(member)
		if err := Join(im.tx, member, row.Name); err != nil {
			return err
		}
	}
	return nil
}

func (im *importer) describe(row Row) error {
	if row.Email != "" {
		if first, given := im.emails[row.Name]; given && first.Email != row.Email {
			return fault.Invalid.New("line %d gives %s another address", first.Line, row.Name)
		}
		im.emails[row.Name] = row
		if err := SetEmail(im.tx, row.Name, row.Email); err != nil {
			return err
		}
	}
	for _, key := range row.Keys {
		if err := AddKey(im.tx, row.Name, key); err != nil {
			return err
		}
	}
	if row.Disabled != nil && *row.Disabled != Get(im.tx, row.Name).Disabled {
		return SetDisabled(im.tx, row.Name, *row.Disabled)
	}
	return nil
}
