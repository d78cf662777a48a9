package webhook_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/mail/webhook"
)

const secretPath = "/services/T1/B2/s3cret"

// post sends a text to a server that answers as told, and returns what arrived there.
func post(t *testing.T, format webhook.Format, text string, answer http.HandlerFunc) (body []byte, err error) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost || r.URL.Path != secretPath || r.Header.Get("Content-Type") != "application/json" {
			t.Errorf("got %s %s as %s", r.Method, r.URL, r.Header.Get("Content-Type"))
		}
		body, _ = io.ReadAll(r.Body)
		answer(w, r)
	}))
	defer server.Close()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "hook"), []byte("\ufeff"+server.URL+secretPath+"\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	client := webhook.New(webhook.Settings{"legal": {Format: format, URLFile: "hook"}}, dir)
	defer client.Close()
	err = client.Send(t.Context(), mail.Message{Content: mail.Content{Text: text}}, "legal")
	return body, err
}

func answering(status int, text, retryAfter string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", retryAfter)
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, text)
	}
}

func TestSlackGetsTextThatCallsNobodyUp(t *testing.T) {
	body, err := post(t, webhook.Slack, "Q&A <!channel>\n*now*", answering(200, "ok", ""))
	var got struct {
		Text   string
		Mrkdwn *bool
	}
	if err != nil || json.Unmarshal(body, &got) != nil || got.Text != "Q&amp;A &lt;!channel&gt;\n*now*" || got.Mrkdwn == nil || *got.Mrkdwn {
		t.Errorf("got %s, %v", body, err)
	}
}

func TestTeamsGetsACardWithoutMarkdown(t *testing.T) {
	body, err := post(t, "Teams", "New task\n\n[a](b)", answering(202, "", ""))
	const want = `{"type":"message","attachments":[{"contentType":"application/vnd.microsoft.card.adaptive","contentUrl":null,"content":{` +
		`"$schema":"http://adaptivecards.io/schemas/adaptive-card.json","type":"AdaptiveCard","version":"1.2","body":[` +
		`{"type":"RichTextBlock","inlines":[{"type":"TextRun","text":"New task","weight":"bolder"}]},` +
		`{"type":"RichTextBlock","inlines":[{"type":"TextRun","text":"[a](b)"}]}]}}]}`
	if err != nil || string(body) != want {
		t.Errorf("got %s, %v", body, err)
	}
	if body, _ := post(t, webhook.Teams, strings.Repeat(strings.Repeat("<", 49)+"\n", 1000), answering(202, "", "")); len(body) > 28_000 {
		t.Errorf("a long notice came to %d bytes", len(body))
	}
}

func TestAnAnswerSaysWhetherToTryAgain(t *testing.T) {
	for _, c := range []struct {
		status           int
		text, retryAfter string
		want             mail.Outcome
	}{
		{400, "invalid_payload", "", mail.Rejected},
		{404, "Cannot POST " + secretPath, "", mail.Rejected},
		{410, "channel_is_archived", "", mail.Rejected},
		{307, "", "", mail.Rejected},
		{429, "rate_limited", "30", mail.Paced},
		{500, "rollup_error", "", mail.Deferred},
		{200, "Microsoft Teams endpoint returned HTTP error 429 with ContextId", "", mail.Deferred},
	} {
		_, err := post(t, webhook.Slack, "text", answering(c.status, c.text, c.retryAfter))
		if mail.OutcomeOf(err) != c.want || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%d %s gave the outcome %d: %v", c.status, c.text, mail.OutcomeOf(err), err)
		}
	}
	_, err := post(t, webhook.Slack, "text", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	if mail.OutcomeOf(err) != mail.Deferred || strings.Contains(err.Error(), "s3cret") {
		t.Errorf("a dropped connection gave %v", err)
	}
}

func TestMistakenSettingsAreNamedWithoutTheURL(t *testing.T) {
	for want, channel := range map[string]webhook.Channel{
		"slack or teams":  {Format: "irc", URL: "https://chat.example.com/s3cret"},
		"url or url_file": {Format: webhook.Slack},
		"begin with":      {Format: webhook.Slack, URL: "http://chat.example.com/s3cret"},
		"not a URL":       {Format: webhook.Slack, URL: "chat.example.com/s3cret"},
	} {
		err := webhook.Settings{"legal": channel}.Check()
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
