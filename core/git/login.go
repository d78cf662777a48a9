package git

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	githttp "github.com/go-git/go-git/v5/plumbing/transport/http"
	gitssh "github.com/go-git/go-git/v5/plumbing/transport/ssh"
	"golang.org/x/crypto/ssh"
)

// Secret returns a secret's present value. It is read at each use, so that a new one needs no restart.
type Secret func() (string, error)

// Login says how to sign in to some repositories, and how to know their host. All of it is optional.
type Login struct {
	User       string
	Token      Secret // for HTTPS
	CA         string // a file of certificates, to trust besides the system's
	Key        Secret // for SSH; without it, the usual files in ~/.ssh are tried
	Passphrase Secret
	KnownHosts string // a file; without it, those of OpenSSH count
}

// loginFor returns the login whose place is the longest start of an address. So a secret goes only to its own host.
func (c *Client) loginFor(address Address) (login Login) {
	longest := 0
	for written, candidate := range c.Logins {
		host, path, _ := strings.Cut(written, "/")
		place := placeOf(host, path)
		if strings.HasPrefix(address.place()+"/", place+"/") && len(place) > longest {
			login, longest = candidate, len(place)
		}
	}
	return login
}

// overHTTP returns nil for a repository that is read without a token.
func (l Login) overHTTP(address Address) (*githttp.BasicAuth, error) {
	if l.Token == nil {
		return nil, nil
	}
	host := strings.Trim(address.endpoint.Host, "[]")
	if address.endpoint.Protocol == "http" && host != "localhost" && !net.ParseIP(host).IsLoopback() {
		return nil, errors.New("a token goes to another machine only over https")
	}
	token, err := l.Token()
	return &githttp.BasicAuth{Username: cmp.Or(l.User, "git"), Password: token}, err
}

// sshLogin is a gitssh.AuthMethod.
type sshLogin struct{ config ssh.ClientConfig }

func (sshLogin) Name() string                               { return gitssh.PublicKeysName }
func (sshLogin) String() string                             { return gitssh.PublicKeysName }
func (l sshLogin) ClientConfig() (*ssh.ClientConfig, error) { return &l.config, nil }

// overSSH always has the host's key checked: without a callback of ours, go-git looks in OpenSSH's files.
func (l Login) overSSH(address Address) (sshLogin, error) {
	signers, err := l.signers()
	if err != nil {
		return sshLogin{}, err
	}
	config := ssh.ClientConfig{User: cmp.Or(address.endpoint.User, l.User, "git"), Auth: []ssh.AuthMethod{ssh.PublicKeys(signers...)}, Timeout: connectTimeout}
	if l.KnownHosts != "" {
		known, err := gitssh.NewKnownHostsDb(l.KnownHosts)
		if err != nil {
			return sshLogin{}, fmt.Errorf("the host keys in %s cannot be read: %w", l.KnownHosts, err)
		}
		host := net.JoinHostPort(strings.Trim(address.endpoint.Host, "[]"), strconv.Itoa(cmp.Or(address.endpoint.Port, gitssh.DefaultPort)))
		config.HostKeyCallback, config.HostKeyAlgorithms = known.HostKeyCallback(), known.HostKeyAlgorithms(host)
	}
	return sshLogin{config}, nil
}

func (l Login) signers() ([]ssh.Signer, error) {
	if l.Key == nil {
		return usualSigners()
	}
	key, err := l.Key()
	if err != nil {
		return nil, err
	}
	var passphrase string
	if l.Passphrase != nil {
		if passphrase, err = l.Passphrase(); err != nil {
			return nil, err
		}
	}
	parsed, err := gitssh.NewPublicKeys("", []byte(key), passphrase)
	if err != nil {
		return nil, fmt.Errorf("its `key` is no private key, or needs another `passphrase`: %w", err)
	}
	return []ssh.Signer{parsed.Signer}, nil
}

// usualSigners returns the keys in ~/.ssh that have no passphrase.
func usualSigners() (signers []ssh.Signer, _ error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, errNoKey
	}
	for _, name := range []string{"id_ed25519", "id_ecdsa", "id_rsa"} {
		key, _ := os.ReadFile(filepath.Join(home, ".ssh", name)) // an absent one does not parse
		if signer, err := ssh.ParsePrivateKey(key); err == nil {
			signers = append(signers, signer)
		}
	}
	if signers == nil {
		return nil, errNoKey
	}
	return signers, nil
}

var errNoKey = errors.New("there is no SSH key for it; name one as `key` under `git` in wftui.yaml")
