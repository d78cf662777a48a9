// Package webhook posts notices to chat channels, through Slack's and Microsoft Teams' incoming webhooks.
package webhook

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/text"
)

// Format is the shape of what is posted.
type Format string

// The formats.
const (
	Slack Format = "slack"
	Teams Format = "teams"
)

// Channel is one group's webhook. Its URL is a secret: whoever has it can post there.
type Channel struct {
	Format  Format `yaml:"format"`
	URL     string `yaml:"url"`
	URLFile string `yaml:"url_file"` // absolute, or relative to the workspace
}

// Settings holds the channels by the names of their groups.
type Settings map[string]Channel

// Groups returns the groups that have a channel, sorted.
func (s Settings) Groups() []string { return slices.Sorted(maps.Keys(s)) }

// Check finds the first mistake. It reads no file.
func (s Settings) Check() error {
	for _, group := range s.Groups() {
		if err := s[group].check(); err != nil {
			return fmt.Errorf("%s: %w", group, err)
		}
	}
	return nil
}

func (c Channel) format() Format { return Format(strings.ToLower(string(c.Format))) }

func (c Channel) check() error {
	switch {
	case c.format() != Slack && c.format() != Teams:
		return fmt.Errorf("format must be %s or %s, not %q", Slack, Teams, c.Format)
	case (c.URL == "") == (c.URLFile == ""):
		return errors.New("give either url or url_file")
	case c.URL != "":
		return checkURL(c.URL)
	default:
		return nil
	}
}

// checkURL never quotes the URL.
func checkURL(written string) error {
	parsed, err := url.Parse(written)
	if err != nil || parsed.Host == "" {
		return errors.New("the webhook's address is not a URL; copy it whole, from https:// on")
	}
	address, _ := netip.ParseAddr(parsed.Hostname())
	local := address.IsLoopback() || parsed.Hostname() == "localhost"
	if parsed.Scheme != "https" && (parsed.Scheme != "http" || !local) {
		return errors.New("the webhook's URL must begin with https://, since it is a secret")
	}
	return nil
}

// address reads url_file at each use, so that a new URL needs no restart.
func (c Channel) address(dir string) (string, error) {
	const longest = 8 << 10
	if c.URL != "" {
		return c.URL, nil
	}
	path := c.URLFile
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	written, err := io.ReadAll(io.LimitReader(text.Decode(file), longest))
	if err != nil {
		return "", err
	}
	address := strings.TrimSpace(string(written))
	return address, checkURL(address)
}
