package service

import (
	"golang.org/x/crypto/ssh"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/storage"
)

// UserByKey returns the enabled user who has an SSH key. It has no side effects, so it may be asked
// before the client has proved that it holds the key.
func (s *Service) UserByKey(key ssh.PublicKey) (user string, err error) {
	return s.authenticate("key", func(r storage.Reader) *access.Principal {
		return access.KeyOwner(r, ssh.FingerprintSHA256(key))
	})
}

// UserVouchedFor returns the first enabled user among the names in a certificate that the caller has verified.
func (s *Service) UserVouchedFor(names []string) (user string, err error) {
	return s.authenticate("certificate", func(r storage.Reader) *access.Principal {
		for _, name := range names {
			if p := access.Get(r, name); p.Active() {
				return p
			}
		}
		return nil
	})
}

// UserByToken returns the enabled user who has a bearer token that has not expired.
func (s *Service) UserByToken(secret string) (user string, err error) {
	return s.authenticate("token", func(r storage.Reader) *access.Principal {
		if token := access.TokenOf(r, secret); token != nil && !token.Expired(s.Clock.Now()) {
			return access.Get(r, token.User)
		}
		return nil
	})
}

// authenticate gives one answer for every kind of refusal, so that a stranger learns nothing from it.
func (s *Service) authenticate(credential string, owner func(storage.Reader) *access.Principal) (user string, err error) {
	err = s.DB.View(func(r storage.Reader) error {
		p := owner(r)
		if !p.Active() {
			return fault.Unauthenticated.New("this %s does not sign anyone in", credential)
		}
		user = p.Name
		return nil
	})
	if fault.CodeOf(err) == fault.Unavailable { // its cause names the database's host and role
		err = fault.Unavailable.New("the database is not available; try again later")
	}
	return user, err
}

// CredentialsChanged signals, until stop is called, that users, keys or tokens have changed, so that a
// server can authenticate its open connections again. Signals coalesce, and never hold up a commit.
func (s *Service) CredentialsChanged() (changed <-chan struct{}, stop func()) {
	signals := make(chan struct{}, 1)
	return signals, access.Observe(s.DB, func() {
		select {
		case signals <- struct{}{}:
		default:
		}
	})
}
