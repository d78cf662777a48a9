package mail

import (
	netmail "net/mail"
	"strings"

	"golang.org/x/net/idna"

	"github.com/wftui/wftui/core/fault"
)

const maxAddressBytes = 254

// ParseAddress returns the bare address in "name@example.com" or "Name <name@example.com>".
// Its local part is in quotes if it needs them.
func ParseAddress(written string) (string, error) {
	parsed, err := netmail.ParseAddress(written)
	if err == nil && len(parsed.Address) <= maxAddressBytes && !strings.ContainsAny(written, "\r\n") {
		address := bare(parsed.Address)
		if _, err := WireAddress(address); err == nil {
			return address, nil
		}
	}
	return "", fault.Invalid.New("%.300q is not one email address; write it like name@example.com", written)
}

// WireAddress returns a bare address as SMTP and headers carry it: with its domain in ASCII, which
// every server takes. A local part has no such form, and stays as it is.
func WireAddress(address string) (string, error) {
	if parsed, err := netmail.ParseAddress(address); err == nil {
		address = parsed.Address // without its quotes
	}
	at := strings.LastIndexByte(address, '@') + 1
	domain := address[at:]
	if !IsASCII(domain) {
		var err error
		if domain, err = idna.Lookup.ToASCII(domain); err != nil {
			return "", err
		}
	}
	wire := bare(address[:at] + domain)
	_, err := netmail.ParseAddress(wire)
	return wire, err
}

// bare quotes a local part if it needs that.
func bare(address string) string {
	inBrackets := (&netmail.Address{Address: address}).String()
	return inBrackets[1 : len(inBrackets)-1]
}

// IsASCII reports whether an address can go to a server without SMTPUTF8.
func IsASCII(address string) bool {
	return !strings.ContainsFunc(address, func(r rune) bool { return r > '~' })
}
