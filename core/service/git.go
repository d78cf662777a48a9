package service

import (
	"maps"
	"path/filepath"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/git"
	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/publishing/delivery"
	"github.com/wftui/wftui/core/publishing/gittarget"
	"github.com/wftui/wftui/core/publishing/public"
)

// GitConfig is what sources and Git targets need.
type GitConfig struct {
	Logins  map[string]git.Login // see git.Client
	Targets []gittarget.Config
	BaseURL string // of the HTTP listener, for webhooks; "" without one
}

// mirrorDir holds the mirrors of repositories, in the workspace.
const mirrorDir = "mirrors"

func mirrorOf(source string) string { return "source-" + source }

// startGit returns the remote targets, with those in Git among them.
func (s *Service) startGit(env scheduler.Env) (map[string]delivery.Target, error) {
	s.git = &git.Client{Mirrors: filepath.Join(s.Workspace, mirrorDir), Logins: s.Git.Logins}
	targets := map[string]delivery.Target{}
	maps.Copy(targets, s.RemoteTargets)
	for _, config := range s.Git.Targets {
		target, err := gittarget.New(env, s.git, public.Form{Blobs: s.Blobs, KeepPositions: s.KeepPositions}, config)
		if err != nil {
			return nil, err
		}
		targets["the Git target "+config.Name] = target
	}
	return targets, nil
}

// checkNotTarget refuses to follow a branch that is published to, where authors' commits would be live unreviewed.
func (s *Service) checkNotTarget(address git.Address, branch string) error {
	for _, target := range s.Git.Targets {
		if target.Address.Same(address) && target.Branch == branch {
			return fault.Conflict.New("the branch %s of %s is the target %s, so it cannot be a source too; authors need a branch of their own", branch, address, target.Name)
		}
	}
	return nil
}
