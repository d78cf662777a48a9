package smtp

import (
	"cmp"
	"crypto/x509"
	"io"
	"net"
	netmail "net/mail"
	"net/netip"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
)

// PasswordVariable names the environment variable that holds the password when no file does.
const PasswordVariable = "WFTUI_SMTP_PASSWORD"

// Security says how a connection is encrypted.
type Security string

// The kinds of security.
const (
	StartTLS Security = "starttls"
	Implicit Security = "implicit"
	None     Security = "none" // only to this machine
)

var defaultPorts = map[Security]int{StartTLS: 587, Implicit: 465, None: 25}

// Microsoft 365 takes 30 messages a minute from an account.
const microsoftPerMinute = 30

var microsoftHost = regexp.MustCompile(`(?i)^smtp[\w-]*\.(office365\.(com|us)|outlook\.com)$`)

// Settings is the `smtp` section of a workspace's settings.
type Settings struct {
	Host         string   `yaml:"host"`
	Port         int      `yaml:"port"`
	From         string   `yaml:"from"`
	Username     string   `yaml:"username"`
	PasswordFile string   `yaml:"password_file"`
	TLS          Security `yaml:"tls"`
	CAFile       string   `yaml:"ca_file"` // the authorities to trust in place of the system's
	OAuth        OAuth    `yaml:"oauth"`
	PerMinute    int      `yaml:"per_minute"` // the most emails; by default what the host is known to allow
}

// IsSet reports whether any key is given.
func (s Settings) IsSet() bool { return s != Settings{} }

// Check reports a mistake in the settings, without reading their files.
func (s Settings) Check() error {
	if !s.IsSet() {
		return nil
	}
	s = s.resolved("")
	_, badFrom := netmail.ParseAddress(s.From)
	_, notIP := netip.ParseAddr(s.Host)
	switch {
	case s.Host == "" || notIP != nil && strings.ContainsAny(s.Host, ":/ "):
		return fault.Invalid.New("`host` must be a bare name or address, like mail.example.com; the port goes in `port`")
	case defaultPorts[s.TLS] == 0:
		return fault.Invalid.New("`tls` cannot be %.50q; use %s, %s or %s", s.TLS, StartTLS, Implicit, None)
	case s.Port < 1 || s.Port > 65535:
		return fault.Invalid.New("`port` must be from 1 to 65535")
	case s.TLS == None && !isLoopback(s.Host):
		return fault.Invalid.New("`tls` can be %s only for this machine, and %s is another; use %s or %s", None, s.Host, StartTLS, Implicit)
	case badFrom != nil:
		return fault.Invalid.New("`from` must be one address, like \"Workflows <wf@example.com>\"")
	case s.PasswordFile != "" && s.Username == "":
		return fault.Invalid.New("`password_file` needs `username`")
	case s.PerMinute < 0:
		return fault.Invalid.New("`per_minute` cannot be negative")
	case s.OAuth.isSet() && (s.Username == "" || s.PasswordFile != ""):
		return fault.Invalid.New("`oauth` needs `username`, and takes the place of `password_file`")
	case s.OAuth.isSet():
		return s.OAuth.check()
	}
	return nil
}

// resolved fills in the defaults. Files are found from dir.
func (s Settings) resolved(dir string) Settings {
	for _, path := range []*string{&s.PasswordFile, &s.CAFile, &s.OAuth.ClientSecretFile, &s.OAuth.RefreshTokenFile} {
		if *path != "" && !filepath.IsAbs(*path) {
			*path = filepath.Join(dir, *path)
		}
	}
	s.TLS = cmp.Or(Security(strings.ToLower(string(s.TLS))), s.usualSecurity())
	s.Port = cmp.Or(s.Port, defaultPorts[s.TLS])
	if s.PerMinute == 0 && microsoftHost.MatchString(s.Host) {
		s.PerMinute = microsoftPerMinute
	}
	return s
}

func (s Settings) usualSecurity() Security {
	switch {
	case s.Port == defaultPorts[Implicit]:
		return Implicit
	case isLoopback(s.Host):
		return None
	default:
		return StartTLS
	}
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

func (s Settings) address() string { return net.JoinHostPort(s.Host, strconv.Itoa(s.Port)) }

// secret reads the file that a key names, or else an environment variable. It is read for each use,
// so that it can be changed without a restart.
func secret(key, path, variable string) (string, error) {
	if path == "" {
		if value := os.Getenv(variable); value != "" {
			return value, nil
		}
		return "", fault.Invalid.New("signing in needs a secret; set %s or $%s", key, variable)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", fault.Invalid.New("%s: %v", key, err)
	}
	defer file.Close()
	value, err := io.ReadAll(io.LimitReader(text.Decode(file), 64<<10))
	return strings.TrimRight(string(value), "\r\n"), err
}

// authorities returns nil for the system's.
func (s Settings) authorities() (*x509.CertPool, error) {
	if s.CAFile == "" {
		return nil, nil
	}
	pem, err := os.ReadFile(s.CAFile)
	if err != nil {
		return nil, fault.Invalid.New("smtp.ca_file: %v", err)
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(pem) {
		return nil, fault.Invalid.New("smtp.ca_file: %s holds no PEM certificate", s.CAFile)
	}
	return pool, nil
}
