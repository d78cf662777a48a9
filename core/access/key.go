package access

import (
	"crypto/rsa"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/storage"
)

// Limits on keys.
const (
	MaxKeys         = 100 // for each user
	MaxKeyFileBytes = 1 << 20
	minRSABits      = 2048
	maxCommentRunes = 200
)

var byKey = Principals.Index("key", func(p *Principal, keys *storage.Keys) {
	for _, key := range p.Keys {
		keys.Add(key.Fingerprint)
	}
})

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "")

// ParseKeys reads a .pub or authorized_keys file. Unlike sshd, it skips no line that it cannot read.
// Its errors never quote the file, which may be a secret given by mistake.
func ParseKeys(file string) (keys []Key, err error) {
	switch {
	case len(file) > MaxKeyFileBytes:
		return nil, fault.Invalid.New("the file is larger than %d MiB", MaxKeyFileBytes>>20)
	case strings.Contains(file, "PRIVATE KEY--"), strings.Contains(file, "PuTTY-User-Key-File-"):
		return nil, fault.Invalid.New("this is a private key, which its owner must keep; give the public key, usually the file that ends in .pub")
	case strings.Contains(file, "BEGIN SSH2 PUBLIC KEY"):
		return nil, fault.Invalid.New("this key is in the format of PuTTY and RFC 4716; convert it with: ssh-keygen -i -f FILE")
	}
	for i, line := range strings.Split(lineEnds.Replace(file), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		key, err := parseKey(line)
		if err != nil {
			return nil, fault.Invalid.New("line %d %v", i+1, err)
		}
		keys = append(keys, key)
	}
	if len(keys) == 0 {
		return nil, fault.Invalid.New("the file holds no key")
	}
	return keys, nil
}

// String writes a key with its fingerprint in place of the public key, which is not stored.
func (k Key) String() string {
	return strings.TrimSpace(k.Type + " " + k.Fingerprint + " " + k.Comment)
}

var keyByFingerprint = regexp.MustCompile(`^(\S+) (SHA256:[A-Za-z0-9+/]+)(?: (.*))?$`)

// ParseKeyOrFingerprint reads one line of a .pub file, or what Key.String has written.
func ParseKeyOrFingerprint(line string) (Key, error) {
	const fingerprintBytes = len("SHA256:") + 43
	if found := keyByFingerprint.FindStringSubmatch(strings.TrimSpace(line)); found != nil && len(found[2]) == fingerprintBytes {
		return Key{Type: keyText(found[1]), Fingerprint: found[2], Comment: keyText(found[3])}, nil
	}
	keys, err := ParseKeys(line)
	if err != nil {
		return Key{}, fault.Invalid.New("in a key, %v", err)
	} else if len(keys) > 1 {
		return Key{}, fault.Invalid.New("give each key an entry of its own")
	}
	return keys[0], nil
}

func keyText(s string) string { return fmt.Sprintf("%.*s", maxCommentRunes, text.Line(s)) }

func parseKey(line string) (Key, error) {
	public, comment, options, _, err := ssh.ParseAuthorizedKey([]byte(line))
	_, certificate := public.(*ssh.Certificate)
	switch {
	case err != nil:
		return Key{}, errors.New("is not a public key; a key is one whole line, such as: ssh-ed25519 AAAAC3Nza… name@host")
	case len(options) > 0:
		return Key{}, errors.New("has options before the key, which wftui would not enforce; remove them")
	case certificate:
		return Key{}, errors.New("is a certificate; give the public key itself, or name its authority in ssh.user_ca")
	case IsWeakKey(public):
		return Key{}, errors.New("is a DSA or short RSA key, which is too weak; make another with: ssh-keygen -t ed25519")
	}
	return Key{
		Fingerprint: ssh.FingerprintSHA256(public),
		Type:        public.Type(),
		Comment:     keyText(comment),
	}, nil
}

// IsWeakKey reports whether a key is DSA, or RSA and short.
func IsWeakKey(key ssh.PublicKey) bool {
	if plain, ok := key.(ssh.CryptoPublicKey); ok {
		if public, ok := plain.CryptoPublicKey().(*rsa.PublicKey); ok {
			return public.N.BitLen() < minRSABits
		}
	}
	return key.Type() == "ssh-dss"
}

// KeyOwner returns the user who has the key with that fingerprint, disabled or not, or nil.
func KeyOwner(r storage.Reader, fingerprint string) *Principal { return byKey.First(r, fingerprint) }

// AddKey gives a user a key, unless they have it. A key identifies its user, so it has only one.
func AddKey(tx *storage.Tx, user string, key Key) error {
	return update(tx, user, func(p *Principal) error {
		switch owner := KeyOwner(tx, key.Fingerprint); {
		case p.Kind != User:
			return fault.Invalid.New("%s is a %s, and cannot sign in with a key", user, p.Kind)
		case owner != nil && owner.Name == user:
			return nil
		case owner != nil:
			return fault.Conflict.New("the key %s belongs to %s, and a key can have only one user", key.Fingerprint, owner.Name)
		case len(p.Keys) >= MaxKeys:
			return fault.Invalid.New("%s would have more than %d keys, which is the limit", user, MaxKeys)
		}
		p.Keys = append(slices.Clip(p.Keys), key)
		return nil
	})
}

// RemoveKey takes away the one key of a user's that has this fingerprint or comment, and returns it.
func RemoveKey(tx *storage.Tx, user, name string) (removed Key, err error) {
	named := func(key Key) bool { return key.Fingerprint == name || key.Comment == name }
	err = update(tx, user, func(p *Principal) error {
		kept := slices.DeleteFunc(slices.Clone(p.Keys), named)
		switch matches := len(p.Keys) - len(kept); {
		case matches == 0:
			return fault.NotFound.New("%s has no key with the fingerprint or comment %.200q", user, name)
		case matches > 1:
			return fault.Invalid.New("%d keys of %s have the comment %q; name one by its fingerprint", matches, user, name)
		}
		removed, p.Keys = p.Keys[slices.IndexFunc(p.Keys, named)], kept
		return nil
	})
	return removed, err
}
