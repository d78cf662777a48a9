package git

import (
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/transport"

	"github.com/wftui/wftui/core/fault"
)

// Address is where a repository is.
type Address struct {
	written  string
	endpoint transport.Endpoint
}

// ParseAddress reads an HTTP or SSH URL, the short form user@host:path, or a local path. A relative path
// starts from dir. Its errors do not repeat the URL, which may hold a password.
func ParseAddress(written, dir string) (Address, error) {
	endpoint, err := transport.NewEndpoint(written)
	if err != nil || strings.TrimSpace(written) == "" {
		return Address{}, errNoAddress
	}
	switch endpoint.Protocol {
	case "file":
		if strings.Contains(written, "://") {
			written = endpoint.Path
		}
		if !filepath.IsAbs(written) {
			written = filepath.Join(dir, written)
		}
		written = filepath.Clean(written)
		endpoint.Path = written
	case "http", "https", "ssh":
		// Hosts also take a token in the place of the user.
		hasSecret := endpoint.Password != "" || endpoint.Protocol != "ssh" && (endpoint.User != "" || strings.Contains(endpoint.Path, "?"))
		if hasSecret {
			return Address{}, fault.Invalid.New("the repository's URL cannot have a password, a query, or over HTTP a user; put them under `git` in wftui.yaml")
		}
		if endpoint.Host == "" {
			return Address{}, errNoAddress
		}
	default:
		return Address{}, errNoAddress
	}
	return Address{written: written, endpoint: *endpoint}, nil
}

var errNoAddress = fault.Invalid.New("write the repository like https://example.com/team/site.git, git@example.com:team/site.git or /srv/site.git")

// String holds no secret.
func (a Address) String() string { return a.written }

// IsLocal reports whether the repository is a folder on this machine.
func (a Address) IsLocal() bool { return a.endpoint.Protocol == "file" }

// Same reports whether two addresses lead to one repository, as far as their spelling tells.
func (a Address) Same(other Address) bool { return a.place() == other.place() }

// place is the host and the path, whatever the protocol.
func (a Address) place() string { return placeOf(a.endpoint.Host, a.endpoint.Path) }

func placeOf(host, path string) string {
	path = strings.TrimSuffix(strings.Trim(path, "/"), ".git")
	return strings.TrimSuffix(strings.ToLower(host)+"/"+path, "/")
}

// CheckBranch refuses what Git would not take as a branch's name.
func CheckBranch(name string) error {
	if plumbing.NewBranchReferenceName(name).Validate() != nil {
		return fault.Invalid.New("%.100q cannot be the name of a branch", name)
	}
	return nil
}
