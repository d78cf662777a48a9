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

// checkHosts points out an address whose host the model leaves wholly to an expression. It refuses
// one if the step also sends a secret, since whoever sets the host would get that.
func (r *reader) checkHosts(a Args) {
	sendsSecret := slices.ContainsFunc(a.interpolations, func(h interpolation) bool { return h.hasSecret() })
	for _, h := range a.interpolations {
		switch chooser := h.hostChooser(); {
		case chooser == nil:
		case sendsSecret:
			r.fail(h.line, "write the host out", "`%s` chooses the host that this step sends a secret to", oneLine(chooser.Source))
		default:
			r.warn(h.line, "write the host out, unless only people whom you trust can set that",
				"`%s` chooses the host that this step sends to", oneLine(chooser.Source))
		}
	}
}

// hostChooser returns the expression that an address leaves its host to, or nil.
func (t *Template) hostChooser() *Expression {
	first := slices.IndexFunc(t.parts, func(p part) bool { return p.expression != nil })
	if !t.address || first < 0 || t.parts[0].secret != "" || writtenHost.MatchString(t.parts[0].literal) {
		return nil
	}
	if rest := t.parts[first+1:]; first > 0 && len(rest) > 0 && strings.HasPrefix(rest[0].literal, ".") {
		return nil // a name under a written domain
	}
	return t.parts[first].expression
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
