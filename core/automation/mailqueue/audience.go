package mailqueue

import (
	"fmt"
	"strings"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/storage"
)

// MaxAddresses is the most addresses that one group may stand for.
const MaxAddresses = 1000

// Audience is whom a letter is for. No address is in it twice.
type Audience struct {
	To, Cc  []string
	Missing []Missing
	Channel string // a group, to whose webhook it is posted
}

// Missing is someone who cannot be written to.
type Missing struct{ Name, Reason string }

func (m Missing) String() string { return m.Name + " " + m.Reason }

// Size is the number of addresses.
func (a Audience) Size() int { return len(a.To) + len(a.Cc) }

// Resolve finds the addresses of users, groups and addresses. A group stands for its list address,
// or else for its members.
func Resolve(r storage.Reader, to, cc []string) Audience {
	book := addressBook{r: r, visited: map[string]bool{}, listed: map[string]bool{}}
	audience := Audience{To: book.lookUp(to), Cc: book.lookUp(cc)}
	audience.Missing = book.missing
	return audience
}

type addressBook struct {
	r       storage.Reader
	visited map[string]bool // names
	listed  map[string]bool // addresses, in lower case
	missing []Missing
}

func (b *addressBook) lookUp(names []string) (addresses []string) {
	for _, name := range names {
		found := b.find(strings.TrimSpace(name))
		if len(found) > MaxAddresses {
			b.miss(name, fmt.Sprintf("has more than %d members; give the group a list address", MaxAddresses))
			continue
		}
		for _, address := range found {
			if folded := strings.ToLower(address); !b.listed[folded] {
				b.listed[folded] = true
				addresses = append(addresses, address)
			}
		}
	}
	return addresses
}

func (b *addressBook) find(name string) []string {
	if b.visited[name] {
		return nil
	}
	b.visited[name] = true
	p := access.Get(b.r, name)
	switch address, notAddress := mail.ParseAddress(name); {
	case p != nil && p.Disabled:
		b.miss(name, "is disabled")
	case p != nil && p.Email != "":
		return []string{p.Email}
	case p != nil && p.Kind == access.Group:
		return b.members(name)
	case notAddress == nil: // some users are named by their address
		return []string{address}
	case p != nil:
		b.miss(name, "has no email address")
	default:
		b.miss(name, "is not a user, a group or an address")
	}
	return nil
}

func (b *addressBook) members(group string) (addresses []string) {
	empty := true
	for _, member := range access.DirectMembers(b.r, group) {
		if member.Active() || member.Kind == access.Group {
			empty = false
			addresses = append(addresses, b.find(member.Name)...)
		}
	}
	if empty {
		b.miss(group, "has no members and no list address")
	}
	return addresses
}

func (b *addressBook) miss(name, reason string) {
	b.missing = append(b.missing, Missing{fmt.Sprintf("%.200s", name), reason})
}
