package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"slices"
	"time"

	"github.com/wftui/wftui/core/publishing/delivery"
	"github.com/wftui/wftui/plugins/host"
)

// PublishSettings say where published content goes.
type PublishSettings struct {
	Dir  string                       `yaml:"dir"`
	HTTP map[string]TargetSettings    `yaml:"http"` // by a name for `status`
	Git  map[string]GitTargetSettings `yaml:"git"`
	// KeepPositions publishes where a picture or a video was taken.
	KeepPositions bool `yaml:"keep_positions"`
}

// TargetSettings describe one HTTP target.
type TargetSettings struct {
	URL     string       `yaml:"url"`
	Token   *host.Secret `yaml:"token"`
	Timeout Duration     `yaml:"timeout"` // of one request
}

func (p PublishSettings) checkTargets() error {
	for _, name := range slices.Sorted(maps.Keys(p.HTTP)) {
		if err := p.HTTP[name].check(); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// check does not repeat the URL, which may hold a password.
func (t TargetSettings) check() error {
	address, err := url.Parse(t.URL)
	switch {
	case err != nil || t.URL == "" || checkURL(t.URL) != nil:
		return errors.New("`url` must be written like https://www.example.com/publish")
	case address.User != nil || address.RawQuery != "" || address.Fragment != "":
		return errors.New("`url` cannot have a user, a query or a fragment; a secret goes in `token`")
	case t.Token == nil:
		return nil
	case (t.Token.File == "") == (t.Token.Env == ""):
		return errors.New("`token` needs either file or env")
	case address.Scheme == "http" && address.Hostname() != "localhost" && !net.ParseIP(address.Hostname()).IsLoopback():
		return errors.New("a token goes to another machine only over https")
	}
	return nil
}

func (w *Workspace) remoteTargets(settings PublishSettings) map[string]delivery.Target {
	targets := map[string]delivery.Target{}
	for name, t := range settings.HTTP {
		target := delivery.HTTP{URL: t.URL, Timeout: cmp.Or(time.Duration(t.Timeout), time.Minute)}
		if t.Token != nil {
			target.Token = func() (string, error) { return t.Token.Read(w.Dir) }
		}
		targets[name] = target
	}
	return targets
}
