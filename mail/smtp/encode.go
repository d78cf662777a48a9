package smtp

import (
	"cmp"
	"errors"
	"io"
	netmail "net/mail"

	gomail "github.com/wneessen/go-mail"

	"github.com/wftui/wftui/mail"
)

// Encoder writes messages as they are sent from an address. Without one it uses a placeholder.
func Encoder(from string) mail.Encoder {
	return func(w io.Writer, message mail.Message) error {
		composed, err := compose(cmp.Or(from, "wftui@localhost"), message, true)
		if err == nil {
			_, err = composed.WriteTo(w)
		}
		return err
	}
}

// compose leaves out of the headers the addresses that cannot stand there, so that they stop nobody else.
func compose(from string, message mail.Message, withUTF8 bool) (*gomail.Msg, error) {
	m := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	m.SetMessageIDWithValue(message.ID)
	m.SetDateWithValue(message.Date)
	m.Subject(message.Subject)
	m.SetGenHeader("Auto-Submitted", "auto-generated") // keeps out-of-office replies away
	m.SetBodyString(gomail.TypeTextPlain, message.Text)
	if message.HTML != "" {
		m.AddAlternativeString(gomail.TypeTextHTML, message.HTML)
	}
	listed := func(addresses []string) (wire []string) {
		for _, address := range addresses {
			if address, err := mail.WireAddress(address); err == nil && (withUTF8 || mail.IsASCII(address)) {
				wire = append(wire, address)
			}
		}
		return wire
	}
	return m, errors.Join(m.From(senderOf(from).String()), m.To(listed(message.To)...), m.Cc(listed(message.Cc)...))
}

// senderOf returns the setting `from`, which has been checked, with its domain in ASCII.
func senderOf(from string) *netmail.Address {
	sender, err := netmail.ParseAddress(from)
	if err != nil {
		return &netmail.Address{Address: from}
	}
	if wire, err := mail.WireAddress(sender.Address); err == nil {
		if parsed, err := netmail.ParseAddress(wire); err == nil {
			sender.Address = parsed.Address
		}
	}
	return sender
}
