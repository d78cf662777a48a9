package access

import "strings"

// A source is a Git branch that content follows. Whoever can push to it can name anyone as an author, so
// what it does is done under a name of its own, which no principal can have.
const sourcePrefix = "source:"

// SourceName returns the name under which a source writes.
func SourceName(source string) string { return sourcePrefix + source }

// IsSource reports whether a name is a source's.
func IsSource(name string) bool { return strings.HasPrefix(name, sourcePrefix) }

// SourceIdentity may write one subtree, and nothing else.
func SourceIdentity(source, root string) *Identity {
	return &Identity{Name: SourceName(source), grants: []Grant{{Right: Write, Path: root}}}
}

// RightsHolder returns whose rights count for a request that an actor has made in a user's name.
// A source's request has none of the user's.
func RightsHolder(user, actor string) string {
	if IsSource(actor) {
		return actor
	}
	return user
}
