package smtp_test

import (
	"context"
	"crypto/tls"
	"encoding/pem"
	"net"
	"net/http/httptest"
	"net/textproto"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/mail/sink"
	"github.com/wftui/wftui/mail/smtp"
)

var message = mail.Message{
	ID: "1@wftui.invalid", To: []string{"legal@example.com"}, Cc: []string{"ops@example.com"},
	Content: mail.Content{Subject: "Frühling\r\nBcc: other@example.com", Text: "Grüße\n.\nmore", HTML: "<p>Grüße</p>"},
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func start(t *testing.T, options sink.Options) *sink.Server {
	server := must(sink.Start(options))
	t.Cleanup(server.Close)
	return server
}

func send(ctx context.Context, settings smtp.Settings, dir string) error {
	client := must(smtp.New(settings, dir))
	defer client.Close()
	return client.Send(ctx, message, "ops@example.com")
}

// secrets makes a folder with a password and a certificate for the loopback address.
func secrets(t *testing.T) (dir string, config *tls.Config) {
	web := httptest.NewTLSServer(nil)
	web.Close()
	dir = t.TempDir()
	for name, bytes := range map[string][]byte{
		"ca.pem":   pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: web.Certificate().Raw}),
		"password": []byte("s3cret\r\n"),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), bytes, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir, &tls.Config{Certificates: web.TLS.Certificates}
}

func TestEachSecurityDeliversToOneRecipient(t *testing.T) {
	dir, config := secrets(t)
	for security, options := range map[smtp.Security]sink.Options{
		smtp.None: {}, smtp.StartTLS: {TLS: config}, smtp.Implicit: {TLS: config, Implicit: true},
	} {
		options.Username, options.Password = "wf", "s3cret"
		server := start(t, options)
		settings := server.Settings()
		settings.TLS, settings.CAFile, settings.Username, settings.PasswordFile = security, "ca.pem", "wf", "password"
		if err := send(t.Context(), settings, dir); err != nil {
			t.Fatalf("%s: %v", security, err)
		}
		arrival := server.Arrivals()[0]
		if got := must(arrival.Message()); !reflect.DeepEqual(got, message) || !slices.Equal(arrival.Recipients, message.Cc) {
			t.Errorf("%s: %v got %+v", security, arrival.Recipients, got)
		}
		if strings.Contains(string(arrival.Raw), "\nBcc:") {
			t.Errorf("the subject became a header:\n%s", arrival.Raw)
		}
	}
}

func TestWrongSettingsKeepTheMessage(t *testing.T) {
	dir, config := secrets(t)
	t.Setenv(smtp.PasswordVariable, "wrong-secret")
	for want, c := range map[string]struct {
		options  sink.Options
		settings smtp.Settings
	}{
		"does not support STARTTLS": {settings: smtp.Settings{TLS: smtp.StartTLS}},
		"certificate":               {sink.Options{TLS: config}, smtp.Settings{TLS: smtp.StartTLS}},
		"535":                       {sink.Options{Username: "wf", Password: "s3cret"}, smtp.Settings{Username: "wf"}},
		"authenticate":              {options: sink.Options{Username: "wf"}},
	} {
		settings := start(t, c.options).Settings()
		settings.TLS, settings.Username = c.settings.TLS, c.settings.Username
		err := send(t.Context(), settings, dir)
		if mail.OutcomeOf(err) != mail.Unreachable || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "wrong-secret") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// scripted serves one connection. It agrees to all but the commands in replies, where "." is the end
// of the body, and hangs up in place of an empty reply.
func scripted(t *testing.T, replies map[string]string) smtp.Settings {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { listener.Close() })
	go func() {
		conn := textproto.NewConn(must(listener.Accept()))
		defer conn.Close()
		for reply := "220 ready"; reply != "" && conn.PrintfLine("%s", reply) == nil; {
			line, _ := conn.ReadLine()
			verb, _, _ := strings.Cut(line, " ")
			if verb == "DATA" && conn.PrintfLine("354 go on") == nil {
				_, _ = conn.ReadDotBytes()
				verb = "."
			}
			var special bool
			if reply, special = replies[verb]; !special {
				reply = "250 ok"
			}
		}
	}()
	return smtp.Settings{Host: "127.0.0.1", Port: listener.Addr().(*net.TCPAddr).Port, From: "wf@example.com"}
}

func TestOutcomes(t *testing.T) {
	for _, c := range []struct {
		replies map[string]string
		want    mail.Outcome
	}{
		{map[string]string{"RSET": "502 no", "QUIT": "502 no"}, mail.Accepted},
		{map[string]string{".": ""}, mail.Unknown},
		{map[string]string{".": "451 later"}, mail.Deferred},
		{map[string]string{".": "554 never"}, mail.Rejected},
		{map[string]string{"RCPT": ""}, mail.Deferred},
		{map[string]string{"RCPT": "450 later"}, mail.Deferred},
		{map[string]string{"RCPT": "550 nobody"}, mail.Rejected},
		{map[string]string{"MAIL": "553 not you"}, mail.Unreachable},
		{map[string]string{".": "550 5.4.5 Daily user sending limit exceeded"}, mail.Unreachable},
		{map[string]string{".": "554 5.2.252 SendAsDenied"}, mail.Unreachable},
		{map[string]string{".": "554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException"}, mail.Unreachable},
		{map[string]string{".": "432 4.3.2 Concurrent connections limit exceeded"}, mail.Unreachable},
		{map[string]string{"RCPT": "554 5.7.1 Relay access denied"}, mail.Deferred},
		{map[string]string{"RCPT": "550 relay not permitted"}, mail.Deferred},
		{map[string]string{"RCPT": "552 5.2.2 mailbox full"}, mail.Rejected},
		{map[string]string{"RCPT": "550 5.1.10 RecipientNotFound"}, mail.Rejected},
	} {
		if err := send(t.Context(), scripted(t, c.replies), ""); mail.OutcomeOf(err) != c.want {
			t.Errorf("%v: got outcome %d (%v), want %d", c.replies, mail.OutcomeOf(err), err, c.want)
		}
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	const from = "wf@example.com"
	for want, settings := range map[string]smtp.Settings{
		"only for this machine": {Host: "mail.example.com", From: from, TLS: smtp.None},
		"`tls` cannot be":       {Host: "localhost", From: from, TLS: "true"},
		"`host`":                {Host: "localhost:25", From: from},
		"`port`":                {Host: "localhost", From: from, Port: 70000},
		"`from`":                {Host: "localhost"},
		"needs `username`":      {Host: "localhost", From: from, PasswordFile: "password"},
		"smtp.ca_file":          {Host: "localhost", From: from, CAFile: "absent.pem"},
	} {
		if _, err := smtp.New(settings, t.TempDir()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
