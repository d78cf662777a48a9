package server

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"

	gossh "golang.org/x/crypto/ssh"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/service"
)

// sourceAddress is the one restriction on a certificate that is understood. With any other it is refused.
const sourceAddress = "source-address"

// readAuthorities returns the fingerprints of the keys in ssh.user_ca. The file is read for each
// sign-in, so that an authority can be replaced without a restart.
func readAuthorities(file string) (fingerprints []string, err error) {
	listed, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	keys, err := access.ParseKeys(string(bytes.ReplaceAll(listed, []byte("cert-authority "), nil))) // as authorized_keys marks one
	for _, key := range keys {
		fingerprints = append(fingerprints, key.Fingerprint)
	}
	return fingerprints, err
}

// credentialOf returns what a key or a certificate proves. A certificate's time counts only now: as
// with OpenSSH, a session outlasts it.
func (s *sshServer) credentialOf(key gossh.PublicKey, login string, remote net.Addr) (credential, error) {
	certificate, isCertificate := key.(*gossh.Certificate)
	if !isCertificate {
		return keyCredential(key), nil
	}
	if err := s.checkCertificate(certificate, remote); err != nil {
		return nil, fmt.Errorf("the certificate %.100q is refused: %w", certificate.KeyId, err)
	}
	names := certificate.ValidPrincipals
	if slices.Contains(names, login) { // which of several the person means
		names = append([]string{login}, names...)
	}
	return func(s *service.Service) (string, error) { return s.UserVouchedFor(names) }, nil
}

func (s *sshServer) checkCertificate(certificate *gossh.Certificate, remote net.Addr) error {
	if s.authoritiesFile == "" {
		return errors.New("ssh.user_ca is not set")
	}
	authorities, err := readAuthorities(s.authoritiesFile)
	switch {
	case err != nil:
		return fmt.Errorf("ssh.user_ca: %w", err)
	case !slices.Contains(authorities, gossh.FingerprintSHA256(certificate.SignatureKey)):
		return errors.New("its authority is not in ssh.user_ca")
	case certificate.CertType != gossh.UserCert:
		return errors.New("it is a host's")
	case len(certificate.ValidPrincipals) == 0:
		return errors.New("it names nobody")
	case certificate.Signature.Format == gossh.KeyAlgoRSA || access.IsWeakKey(certificate.Key):
		return errors.New("it is signed with SHA-1, or its key is too weak")
	}
	checker := gossh.CertChecker{Clock: s.clock.Now, SupportedCriticalOptions: []string{sourceAddress}}
	if err := checker.CheckCert(certificate.ValidPrincipals[0], certificate); err != nil {
		return err
	}
	if networks, limited := certificate.CriticalOptions[sourceAddress]; limited && !isWithin(remote, networks) {
		return errors.New("it is for other addresses")
	}
	return nil
}

// isWithin reports whether a client is in a list of networks and addresses, separated by commas.
func isWithin(remote net.Addr, networks string) bool {
	client, isTCP := remote.(*net.TCPAddr)
	return isTCP && slices.ContainsFunc(strings.Split(networks, ","), func(written string) bool {
		_, network, err := net.ParseCIDR(written)
		return err == nil && network.Contains(client.IP) || client.IP.Equal(net.ParseIP(written))
	})
}
