package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/git"
	"github.com/wftui/wftui/core/publishing/gittarget"
	"github.com/wftui/wftui/core/service"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/plugins/host"
)

// GitLoginSettings say how to sign in to the repositories of one host, or of one path there.
type GitLoginSettings struct {
	User       string       `yaml:"user"`
	Token      *host.Secret `yaml:"token"`
	CA         string       `yaml:"ca"`
	Key        *host.Secret `yaml:"key"`
	Passphrase *host.Secret `yaml:"passphrase"`
	KnownHosts string       `yaml:"known_hosts"`
}

// GitTargetSettings describe one branch that is published to.
type GitTargetSettings struct {
	URL    string `yaml:"url"`
	Branch string `yaml:"branch"`
	From   string `yaml:"from"`
}

const defaultLiveBranch = "live"

func checkGitLogins(logins map[string]GitLoginSettings) error {
	for _, place := range slices.Sorted(maps.Keys(logins)) {
		if strings.ContainsAny(place, ":@") { // it is not repeated, since it may hold a password
			return errors.New("name a host without protocol, user or port, like github.com or github.com/team/site")
		}
		login := logins[place]
		for _, secret := range []*host.Secret{login.Token, login.Key, login.Passphrase} {
			if secret != nil && (secret.File == "") == (secret.Env == "") {
				return fmt.Errorf("%s: a secret needs either file or env", place)
			}
		}
	}
	return nil
}

// gitTargets takes local repositories from dir.
func (p PublishSettings) gitTargets(dir string) (targets []gittarget.Config, _ error) {
	for _, name := range slices.Sorted(maps.Keys(p.Git)) {
		written := p.Git[name]
		target := gittarget.Config{Name: name, Branch: cmp.Or(written.Branch, defaultLiveBranch)}
		var badURL, badPath error
		target.Address, badURL = git.ParseAddress(written.URL, dir)
		if target.From, badPath = content.CleanPath(written.From); written.From == "" {
			badPath = errors.New("`from` must name the node that stands for the repository's root, such as /content/site")
		}
		if err := cmp.Or(badURL, badPath, git.CheckBranch(target.Branch)); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		for _, other := range targets {
			if other.Address.Same(target.Address) && other.Branch == target.Branch {
				return nil, fmt.Errorf("%s and %s name the same branch, where each would overwrite the other", other.Name, name)
			}
		}
		targets = append(targets, target)
	}
	return targets, nil
}

func (w *Workspace) gitConfig(settings Settings) (config service.GitConfig, err error) {
	secret := func(s *host.Secret) git.Secret {
		if s == nil {
			return nil
		}
		return func() (string, error) { return s.Read(w.Dir) }
	}
	file := func(name string) string {
		if name == "" {
			return ""
		}
		return w.Path(name)
	}
	config.BaseURL, config.Logins = settings.HTTP.BaseURL(settings.HTTP.Listen), map[string]git.Login{}
	for place, l := range settings.Git {
		config.Logins[place] = git.Login{
			User: l.User, Token: secret(l.Token), CA: file(l.CA), Key: secret(l.Key), Passphrase: secret(l.Passphrase), KnownHosts: file(l.KnownHosts),
		}
	}
	config.Targets, err = settings.Publish.gitTargets(w.Dir)
	return config, err
}
