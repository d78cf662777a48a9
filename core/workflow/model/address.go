package model

import (
	"regexp"
	"slices"
	"strings"
)

// The built-in step that sends requests. Its URLs are checked here, because the step receives them with
// each ${…} filled in, and cannot tell what the model wrote from what a user supplied.
const httpStep = "http"

var (
	addressArgs = []string{"url", "poll_url"}
	// withinHost matches the start of an address that has not reached its path.
	withinHost = regexp.MustCompile(`^[^/?#]*://[^/?#]*$`)
	// writtenHost matches the start of an address that names a host, or a part of one.
	writtenHost = regexp.MustCompile(`://([^/?#]*@)?[^/?#@]+([/?#]|$)`)
)

// isAddress reports whether n is what a handler's arguments send a request to.
func isAddress(handler string, args, n *node) bool {
	return handler == httpStep &&
		slices.ContainsFunc(args.entries, func(e entry) bool { return e.value == n && slices.Contains(addressArgs, e.key) })
}

// warnOfOpenHost points out an address whose host the model leaves wholly to an expression.
func (r *reader) warnOfOpenHost(parts []part, line int) {
	first := slices.IndexFunc(parts, func(p part) bool { return p.expression != nil })
	if first < 0 || writtenHost.MatchString(parts[0].literal) {
		return
	}
	if rest := parts[first+1:]; first > 0 && len(rest) > 0 && strings.HasPrefix(rest[0].literal, ".") {
		return // a name under a written domain
	}
	r.warn(line, "write the host out, unless only people whom you trust can set that",
		"`%s` chooses the host that this step sends to", oneLine(parts[first].expression.Source))
}

// keepsHost reports whether a value may follow the start of an address. After a whole host it must
// begin the path; where it stands for a part of the host, it may not cut off the rest.
func keepsHost(start, value string) bool {
	switch {
	case value == "" || !withinHost.MatchString(start):
		return true
	case strings.ContainsAny(start[len(start)-1:], "/.-:@"):
		return !strings.ContainsAny(value, `/?#@\`)
	default:
		return strings.ContainsAny(value[:1], "/?#")
	}
}
