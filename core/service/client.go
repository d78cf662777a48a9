package service

import (
	"context"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/ops/backup"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/flow"
	"github.com/wftui/wftui/storage"
)

// Caller is whom a front end has authenticated.
type Caller struct {
	User  string // "" for nobody, who can only call operations that are open to anyone
	Local bool   // on the server's own machine
	// MayInstall says that the settings let administrators install plugins by the way that this one came.
	MayInstall bool
}

// Client returns the way in for a caller. Their rights are looked up anew for every request.
func (s *Service) Client(caller Caller) api.Client {
	return api.ClientFunc(func(ctx context.Context, request api.Request) error {
		operation, served := operations[request.Op]
		if !served {
			return fault.NotFound.New("this server has no operation %s", request.Op.Name)
		}
		c := &call{Service: s, ctx: ctx, request: request, local: caller.Local, work: new(engine.WorkGroup)}
		if err := s.DB.View(func(r storage.Reader) error { return c.admit(r, caller) }); err != nil {
			return err
		}
		if list, hasLimit := request.Params.(interface{ CheckLimit() error }); hasLimit {
			if err := list.CheckLimit(); err != nil {
				return err
			}
		}
		defer c.forgetProgress()
		if usesBinaries(request) {
			done, err := s.reclaimer.Use(ctx)
			if err != nil {
				return err
			}
			defer done()
		}
		return operation(c)
	})
}

// admit finds out whose rights a call has, and holds them against the operation's access level.
func (c *call) admit(r storage.Reader, caller Caller) error {
	op, as := c.request.Op, c.request.As
	if op != api.Restore.Spec && backup.StageOf(r) == backup.Unfinished {
		return errUnfinishedRestore
	}
	if op.Access == api.Anyone && as == "" {
		return nil
	}
	if c.user = access.Identify(r, caller.User); c.user == nil || c.user.Service {
		return fault.Unauthenticated.New("you are not signed in as an enabled user")
	}
	c.by = flow.Person{User: c.user.Name}
	if as != "" && as != c.user.Name {
		if !c.user.Admin {
			return fault.Denied.New("only administrators may act as another user")
		}
		if c.user = access.Identify(r, as); c.user == nil {
			return fault.NotFound.New("there is no enabled user %q to act as%s", as, text.DidYouMean(as, access.Names(r)))
		}
		c.by = flow.Person{User: c.user.Name, Actor: c.by.User}
	}
	switch {
	case !c.session().Reaches(op.Access):
		return fault.Denied.New("only %s may do this, and %s is not one", op.Access.Who(), c.user.Name)
	case op.Access == api.LocalAdmins && !caller.Local:
		return fault.Denied.New("this works only on the server's own machine")
	case op.Access == api.Installers && !caller.Local && !caller.MayInstall:
		return fault.Denied.New("this works only on the server's own machine, unless wftui.yaml has allow_plugin_install under ssh or http")
	}
	return nil
}
