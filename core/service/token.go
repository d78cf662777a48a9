package service

import (
	"cmp"
	"iter"
	"strings"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/core/workflow/engine"
)

func (c *call) createToken(request api.CreateTokenRequest) (api.Token, error) {
	token := &access.Token{User: cmp.Or(request.User, c.user.Name), Label: request.Label, Created: c.Clock.Now()}
	if request.Lifetime != "" {
		lifetime, err := text.ParseDuration(request.Lifetime)
		if err != nil {
			return api.Token{}, err
		}
		if lifetime == 0 {
			return api.Token{}, fault.Invalid.New("a token must last some time; leave its lifetime out for one that never expires")
		}
		token.Expires = new(token.Created.Add(lifetime))
	}
	var secret string // kept out of the change's result, which write stores
	created, err := write(c, func(change *engine.Change) (_ api.Token, err error) {
		secret, err = access.CreateToken(change.Tx, token)
		return c.auditToken(change, token), err
	})
	if err == nil && c.repeated {
		err = fault.Conflict.New("this request has already made token %s, whose secret is not stored; revoke it and make another", created.ID)
	}
	created.Secret = secret
	return created, err
}

func (c *call) revokeToken(request api.TokenRequest) (api.Token, error) {
	return write(c, func(change *engine.Change) (api.Token, error) {
		token, err := access.RevokeToken(change.Tx, request.ID)
		if err != nil {
			return api.Token{}, err
		}
		return c.auditToken(change, token), nil
	})
}

func (c *call) auditToken(change *engine.Change, token *access.Token) api.Token {
	c.audit(change, token.User, strings.TrimSpace("token "+token.ID+" "+token.Label))
	return c.over(change.Tx).presentBearer(token)
}

func (in *view) presentBearer(t *access.Token) api.Token {
	return api.Token{ID: t.ID, User: t.User, Label: t.Label, Created: t.Created, Expires: t.Expires, Expired: t.Expired(in.now)}
}

func (in *view) listTokens(request api.ListTokensRequest) (api.Page[api.Token], error) {
	if request.User != "" {
		if _, err := findPrincipal(in.r, request.User, false); err != nil {
			return api.Page[api.Token]{}, err
		}
	}
	list := func(after string) iter.Seq2[string, *access.Token] { return access.Tokens(in.r, request.User, after) }
	return searchPage(request.SearchRequest, list, in.presentBearer, func(t api.Token) []string { return []string{t.ID, t.User, t.Label} })
}
