package smtp_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/mail/sink"
	"github.com/wftui/wftui/mail/smtp"
)

func newClient(t *testing.T, settings smtp.Settings, dir string) *smtp.Client {
	client := must(smtp.New(settings, dir))
	t.Cleanup(client.Close)
	return client
}

func TestOneConnectionCarriesManyMessagesAtThePaceThatIsSet(t *testing.T) {
	server := start(t, sink.Options{Refuse: func(recipient string) int { return map[string]int{"gone@example.com": 550}[recipient] }})
	settings := server.Settings()
	settings.PerMinute = 3
	client := newClient(t, settings, "")
	for i, want := range []mail.Outcome{mail.Accepted, mail.Rejected, mail.Accepted, mail.Paced} {
		recipient := map[bool]string{true: "gone@example.com", false: "ops@example.com"}[want == mail.Rejected]
		if err := client.Send(t.Context(), message, recipient); mail.OutcomeOf(err) != want {
			t.Errorf("message %d: got %v, want the outcome %d", i, err, want)
		}
	}
	if server.Sessions() != 1 || len(server.Arrivals()) != 2 {
		t.Errorf("%d messages arrived in %d sessions", len(server.Arrivals()), server.Sessions())
	}
}

func TestOAuthTokensAreKeptAndRenewed(t *testing.T) {
	for _, grant := range []string{"client_credentials", "refresh_token"} {
		var issued, accepted atomic.Int64
		dir, _ := secrets(t)
		refreshFile := filepath.Join(dir, "refresh")
		authority := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			stale := grant == "refresh_token" && r.FormValue("refresh_token") != fmt.Sprint("refresh-", issued.Load())
			if r.FormValue("grant_type") != grant || r.FormValue("client_secret") != "s3cret" || stale {
				http.Error(w, `{"error": "invalid_grant"}`, http.StatusBadRequest)
				return
			}
			fmt.Fprintf(w, `{"access_token": "access-%d", "refresh_token": "refresh-%[1]d", "expires_in": 3600}`, issued.Add(1))
		}))
		defer authority.Close()
		settings := start(t, sink.Options{Username: "wf", Token: func() string { return fmt.Sprint("access-", accepted.Load()) }}).Settings()
		settings.Username, settings.OAuth = "wf", smtp.OAuth{TokenURL: authority.URL, ClientID: "id", ClientSecretFile: "password"}
		if grant == "refresh_token" {
			settings.OAuth.RefreshTokenFile = "refresh"
			if err := os.WriteFile(refreshFile, []byte("refresh-0\r\n"), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		client := newClient(t, settings, dir)
		for i, round := range []struct {
			accepted int64
			want     mail.Outcome
		}{{1, mail.Accepted}, {1, mail.Accepted}, {2, mail.Unreachable}, {2, mail.Accepted}} { // the first token is revoked halfway
			accepted.Store(round.accepted)
			if err := client.Send(t.Context(), message, "ops@example.com"); mail.OutcomeOf(err) != round.want {
				t.Fatalf("%s, message %d: got %v, want the outcome %d", grant, i, err, round.want)
			}
			client.Close()
		}
		if issued.Load() != 2 {
			t.Errorf("%s: %d tokens were issued, want 2", grant, issued.Load())
		}
	}
}

func TestAnOddAddressStopsNobodyElse(t *testing.T) {
	odd := message
	odd.To = []string{"jörg@example.com", must(mail.ParseAddress(`"Legal, EU"@example.com`)), must(mail.ParseAddress("info@münchen.example")), "a..b@example.com"}
	for _, utf8 := range []bool{false, true} {
		server := start(t, sink.Options{UTF8: utf8})
		client := newClient(t, server.Settings(), "")
		for _, recipient := range odd.To {
			if err := client.Send(t.Context(), odd, recipient); (err != nil) != (!utf8 && recipient == odd.To[0]) {
				t.Errorf("with SMTPUTF8 %v, %s: %v", utf8, recipient, err)
			}
		}
		last := string(server.Arrivals()[len(server.Arrivals())-1].Raw)
		if !mail.IsASCII(last) || !strings.Contains(last, `"Legal, EU"@example.com`) || !strings.Contains(last, "info@xn--mnchen-3ya.example") {
			t.Errorf("an ordinary recipient got:\n%s", last)
		}
	}
}
