package server

import (
	"crypto/ed25519"
	"crypto/rand"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"
	gossh "golang.org/x/crypto/ssh"

	"github.com/wftui/wftui/core/api"
)

func newSigner(t *testing.T) gossh.Signer {
	_, private, err := ed25519.GenerateKey(nil)
	check(t, err)
	return must(gossh.NewSignerFromKey(private))(t)
}

func TestAnAuthorityVouchesForUsers(t *testing.T) {
	t.Parallel()
	authority, ws := newSigner(t), newWorkspace(t, "ssh: {user_ca: ca.pub}")
	check(t, os.WriteFile(ws.Path("ca.pub"), gossh.MarshalAuthorizedKey(authority.PublicKey()), 0o600))
	s := startSite(t, ws)
	call(s, api.AddUser, api.AddUserRequest{Name: "rita"})
	p, publicKey := s.stranger("rita")
	key, _, _, _, err := gossh.ParseAuthorizedKey([]byte(publicKey))
	check(t, err)

	for name, c := range map[string]struct {
		alter    func(*gossh.Certificate)
		signer   gossh.Signer
		admitted bool
	}{
		"a good one":            {func(*gossh.Certificate) {}, authority, true},
		"from its own network":  {func(c *gossh.Certificate) { c.CriticalOptions = map[string]string{sourceAddress: "127.0.0.0/8"} }, authority, true},
		"for another network":   {func(c *gossh.Certificate) { c.CriticalOptions = map[string]string{sourceAddress: "192.0.2.0/24"} }, authority, false},
		"with a forced command": {func(c *gossh.Certificate) { c.CriticalOptions = map[string]string{"force-command": "inbox"} }, authority, false},
		"of another authority":  {func(*gossh.Certificate) {}, newSigner(t), false},
		"expired":               {func(c *gossh.Certificate) { c.ValidBefore -= 7200 }, authority, false},
		"for anybody":           {func(c *gossh.Certificate) { c.ValidPrincipals = nil }, authority, false},
		"for a group":           {func(c *gossh.Certificate) { c.ValidPrincipals = []string{"administrators"} }, authority, false},
		"for a service user":    {func(c *gossh.Certificate) { c.ValidPrincipals = []string{"workflow-service"} }, authority, false},
	} {
		certificate := &gossh.Certificate{
			Key: key, CertType: gossh.UserCert, ValidPrincipals: []string{"staff", "rita"}, ValidBefore: uint64(s.clock.Now().Add(time.Hour).Unix()),
		}
		c.alter(certificate)
		// SignCert would refuse some of these, which ssh-keygen signs.
		certificate.SignatureKey = c.signer.PublicKey()
		unsigned := certificate.Marshal()
		certificate.Signature = must(c.signer.Sign(rand.Reader, unsigned[:len(unsigned)-4]))(t)
		check(t, os.WriteFile(filepath.Join(p.home, "key-cert.pub"), gossh.MarshalAuthorizedKey(certificate), 0o600))
		if output, status := p.run("whoami"); (status == 0) != c.admitted || c.admitted && !strings.Contains(output, "rita") {
			t.Errorf("%s: status %d: %s", name, status, output)
		}
	}
}

func TestSHA1IsRefusedAndAPortCheckIsNoFailedSignIn(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	p := s.person("rita")
	check(t, must(net.Dial("tcp", s.SSHAddress()))(t).Close())
	if _, status := p.run("whoami"); status != 0 {
		t.Fatal("rita is not let in")
	}
	if failures := testutil.ToFloat64(s.metrics.refused.WithLabelValues(string(viaSSH))); failures != 0 {
		t.Errorf("%v failed sign-ins are counted", failures)
	}
	for _, options := range [][]string{{"-o", "KexAlgorithms=diffie-hellman-group14-sha1"}, {"-c", "aes128-ctr", "-m", "hmac-sha1"}} {
		if output, status := p.run("whoami", options...); status == 0 {
			t.Errorf("%v is let in: %s", options, output)
		}
	}
}
