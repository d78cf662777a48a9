package smtp

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/google/renameio/v2"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/wftui/wftui/core/fault"
)

// ClientSecretVariable names the environment variable that holds OAuth's client secret when no file does.
const ClientSecretVariable = "WFTUI_SMTP_CLIENT_SECRET"

// OAuth says where the tokens for XOAUTH2 come from.
type OAuth struct {
	TokenURL         string `yaml:"token_url"`
	ClientID         string `yaml:"client_id"`
	ClientSecretFile string `yaml:"client_secret_file"`
	Scope            string `yaml:"scope"`
	// RefreshTokenFile holds a user's consent. Without it, wftui signs in as an application.
	RefreshTokenFile string `yaml:"refresh_token_file"`
}

func (o OAuth) isSet() bool { return o != OAuth{} }

func (o OAuth) check() error {
	address, err := url.Parse(o.TokenURL)
	switch {
	case err != nil || address.Host == "" || address.Scheme != "https" && (address.Scheme != "http" || !isLoopback(address.Hostname())):
		return fault.Invalid.New("`oauth.token_url` must be an https address")
	case o.ClientID == "":
		return fault.Invalid.New("`oauth` needs `client_id`")
	}
	return nil
}

// tokens keeps an access token until shortly before it expires.
type tokens struct {
	settings OAuth

	mu      sync.Mutex
	current *oauth2.Token
}

func (t *tokens) get(ctx context.Context) (string, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.current.Valid() {
		return t.current.AccessToken, nil
	}
	// A redirect would carry the secret elsewhere.
	client := &http.Client{Timeout: time.Minute, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	token, err := t.fetch(context.WithValue(ctx, oauth2.HTTPClient, client))
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok { // its whole body may repeat the secret
		return "", fmt.Errorf("OAuth's token_url answered %s %s %.200s", refusal.Response.Status, refusal.ErrorCode, refusal.ErrorDescription)
	} else if err != nil {
		return "", fmt.Errorf("no OAuth token: %w", err)
	}
	t.current = token
	return token.AccessToken, nil
}

// forget has the next connection get a new token. It may be called on nil.
func (t *tokens) forget() {
	if t != nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.current = nil
	}
}

func (t *tokens) fetch(ctx context.Context) (*oauth2.Token, error) {
	o := t.settings
	clientSecret, err := secret("smtp.oauth.client_secret_file", o.ClientSecretFile, ClientSecretVariable)
	if o.RefreshTokenFile == "" {
		if err != nil {
			return nil, err
		}
		application := clientcredentials.Config{
			ClientID: o.ClientID, ClientSecret: clientSecret, TokenURL: o.TokenURL, Scopes: strings.Fields(o.Scope), AuthStyle: oauth2.AuthStyleInParams,
		}
		return application.Token(ctx)
	}
	if err != nil && o.ClientSecretFile != "" { // a public client has a refresh token and no secret
		return nil, err
	}
	refreshToken, err := secret("smtp.oauth.refresh_token_file", o.RefreshTokenFile, "")
	if err != nil {
		return nil, err
	}
	user := oauth2.Config{ClientID: o.ClientID, ClientSecret: clientSecret, Endpoint: oauth2.Endpoint{TokenURL: o.TokenURL, AuthStyle: oauth2.AuthStyleInParams}}
	token, err := user.TokenSource(ctx, &oauth2.Token{RefreshToken: refreshToken}).Token()
	if err == nil && token.RefreshToken != refreshToken { // Microsoft replaces it with each use, and the old one expires
		err = renameio.WriteFile(o.RefreshTokenFile, []byte(token.RefreshToken+"\n"), 0o600)
	}
	return token, err
}
