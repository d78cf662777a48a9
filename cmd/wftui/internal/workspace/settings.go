package workspace

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/wftui/wftui/core/ops/retention"
	"github.com/wftui/wftui/core/workflow/workdays"
	"github.com/wftui/wftui/mail/smtp"
	"github.com/wftui/wftui/mail/webhook"
	"github.com/wftui/wftui/plugins/host"
)

// Off as a listening address switches that listener off.
const Off = "off"

// Settings is wftui.yaml. File names in it are relative to the workspace.
type Settings struct {
	SSH      SSHSettings                 `yaml:"ssh"`
	HTTP     HTTPSettings                `yaml:"http"`
	RunModes []string                    `yaml:"run_modes"`
	Features []string                    `yaml:"features"`
	Store    string                      `yaml:"store"`
	SMTP     smtp.Settings               `yaml:"smtp"`
	Webhooks webhook.Settings            `yaml:"webhooks"`
	Publish  PublishSettings             `yaml:"publish"`
	Preview  PreviewSettings             `yaml:"preview"`
	Purge    PurgeSettings               `yaml:"purge"`
	Plugins  map[string]host.Settings    `yaml:"plugins"`
	Aliases  map[string]string           `yaml:"aliases"`
	Secrets  map[string]host.Secret      `yaml:"secrets"` // for the http step
	Git      map[string]GitLoginSettings `yaml:"git"`     // by host
	Calendar workdays.Settings           `yaml:"calendar"`
	History  HistorySettings             `yaml:"history"`
}

// SSHSettings configure the server's SSH listener.
type SSHSettings struct {
	Listen      string   `yaml:"listen"`
	IdleTimeout Duration `yaml:"idle_timeout"` // of a console in which no key is pressed
	Command     string   `yaml:"command"`      // that people type to reach the server, for emails
	// AllowPluginInstall lets administrators install and roll back plugins, and so run any code on the server.
	AllowPluginInstall bool   `yaml:"allow_plugin_install"`
	UserCA             string `yaml:"user_ca"` // the file of the authorities whose certificates sign users in
}

// HTTPSettings configure the server's HTTP listener.
type HTTPSettings struct {
	Listen     string `yaml:"listen"`
	URL        string `yaml:"url"` // at which outside jobs reach the listener
	TLSCert    string `yaml:"tls_cert"`
	TLSKey     string `yaml:"tls_key"`
	AllowPlain bool   `yaml:"allow_plain"` // beyond loopback, as behind a proxy that ends TLS
	// AllowPluginInstall lets administrators install and roll back plugins, and so run any code on the server.
	AllowPluginInstall bool `yaml:"allow_plugin_install"`
}

// HistorySettings limit the revisions that are kept of content.
type HistorySettings struct {
	Keep PurgeAge `yaml:"keep"` // how long a revision that was never live or reviewed stays once it is replaced
}

// PurgeSettings schedule the removal of ended instances.
type PurgeSettings struct {
	Schedule  string   `yaml:"schedule"`
	OlderThan PurgeAge `yaml:"older_than"`
	Timezone  string   `yaml:"timezone"` // of the schedule
}

func (p PurgeSettings) config() retention.Schedule {
	return retention.Schedule{Cron: p.Schedule, Timezone: p.Timezone, OlderThan: time.Duration(p.OlderThan)}
}

func (s *Settings) fillDefaults() {
	s.SSH.Listen = cmp.Or(s.SSH.Listen, "127.0.0.1:2222")
	s.SSH.IdleTimeout = cmp.Or(s.SSH.IdleTimeout, Duration(12*time.Hour))
	s.HTTP.Listen = cmp.Or(s.HTTP.Listen, Off)
	s.Publish.Dir = cmp.Or(s.Publish.Dir, "published")
	if s.RunModes == nil {
		s.RunModes = []string{"author"}
	}
}

// problems checks the values, by key. A nil error means none.
func (s *Settings) problems() map[string]error {
	_, calendarMistake := s.Calendar.Calendar()
	_, gitTargetMistake := s.Publish.gitTargets("")
	return map[string]error{
		"git":           checkGitLogins(s.Git),
		"publish.git":   gitTargetMistake,
		"calendar":      calendarMistake,
		"secrets":       checkSecrets(s.Secrets),
		"ssh.listen":    checkAddress(s.SSH.Listen),
		"http.listen":   checkAddress(s.HTTP.Listen),
		"http.url":      checkURL(s.HTTP.URL),
		"http.tls_cert": needs(s.HTTP.TLSCert, s.HTTP.TLSKey, "tls_key"),
		"http.tls_key":  needs(s.HTTP.TLSKey, s.HTTP.TLSCert, "tls_cert"),
		"publish.http":  s.Publish.checkTargets(),
		"preview":       s.Preview.check(),
		"store":         checkStore(s.Store),
		"smtp":          s.SMTP.Check(),
		"webhooks":      s.Webhooks.Check(),
		"purge":         s.Purge.config().Check(),
	}
}

// BaseURL is the URL of a listener at address, or "" if it has none that is known.
func (h HTTPSettings) BaseURL(address string) string {
	name, port, err := net.SplitHostPort(address)
	if h.URL != "" || err != nil || port == "0" {
		return strings.TrimSuffix(h.URL, "/")
	}
	if name == "" || net.ParseIP(name).IsUnspecified() {
		name = "localhost"
	}
	base := url.URL{Scheme: "http", Host: net.JoinHostPort(name, port)}
	if h.TLSCert != "" {
		base.Scheme = "https"
	}
	return base.String()
}

// CallbackPath is what a callback's token follows in its URL.
const CallbackPath = "/callbacks/"

func (h HTTPSettings) callbackBase() string {
	if base := h.BaseURL(h.Listen); base != "" {
		return base + CallbackPath
	}
	return ""
}

func checkAddress(address string) error {
	_, port, _ := net.SplitHostPort(address) // a malformed address has no port
	if _, err := strconv.ParseUint(port, 10, 16); err != nil && address != Off {
		return fmt.Errorf("%q is not an address; write HOST:PORT, such as 127.0.0.1:2222, or %s", address, Off)
	}
	return nil
}

func checkURL(written string) error {
	parsed, err := url.Parse(written)
	if written != "" && (err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https") {
		return fmt.Errorf("%q is not a URL; write it like https://workflows.example.com", written)
	}
	return nil
}

func needs(value, companion, companionKey string) error {
	if value != "" && companion == "" {
		return fmt.Errorf("%s must be set too", companionKey)
	}
	return nil
}
