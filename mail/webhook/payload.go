package webhook

import (
	"strings"

	"github.com/wftui/wftui/mail"
)

// These keep a post within Slack's advice of 4,000 characters and Teams' limit of 28 KB, even if JSON
// has to spell out every character.
const (
	mostRunes = 3000
	mostLines = 60
)

// lines returns what a post says, which is the letter's text, cut short if need be.
func lines(content mail.Content) []string {
	said := strings.TrimSpace(content.Text)
	if runes := []rune(said); len(runes) > mostRunes {
		said = string(runes[:mostRunes]) + "…"
	}
	all := strings.Split(said, "\n")
	if len(all) > mostLines {
		return append(all[:mostLines], "…")
	}
	return all
}

// slackPost has formatting off, so that users' text stays text.
type slackPost struct {
	Text        string `json:"text"`
	Markdown    bool   `json:"mrkdwn"`
	UnfurlLinks bool   `json:"unfurl_links"`
	UnfurlMedia bool   `json:"unfurl_media"`
}

// slackEscapes covers the signs with which a title could hide a link, or call up everyone with <!channel>.
var slackEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

func newSlackPost(content mail.Content) slackPost {
	return slackPost{Text: slackEscapes.Replace(strings.Join(lines(content), "\n"))}
}

// teamsPost is a message with one Adaptive Card.
type teamsPost struct {
	Type        string       `json:"type"`
	Attachments []attachment `json:"attachments"`
}

type attachment struct {
	ContentType string  `json:"contentType"`
	ContentURL  *string `json:"contentUrl"` // must be there, and null
	Content     card    `json:"content"`
}

type card struct {
	Schema  string      `json:"$schema"`
	Type    string      `json:"type"`
	Version string      `json:"version"`
	Body    []paragraph `json:"body"`
}

// paragraph is a RichTextBlock, which unlike a TextBlock reads no Markdown.
type paragraph struct {
	Type    string    `json:"type"`
	Spacing string    `json:"spacing,omitempty"`
	Inlines []textRun `json:"inlines"`
}

type textRun struct {
	Type   string `json:"type"`
	Text   string `json:"text"`
	Weight string `json:"weight,omitempty"`
}

func newTeamsPost(content mail.Content) teamsPost {
	shown := card{Schema: "http://adaptivecards.io/schemas/adaptive-card.json", Type: "AdaptiveCard", Version: "1.2"}
	spacing, weight := "", "bolder"
	for _, line := range lines(content) {
		line = strings.TrimSpace(line)
		if line == "" {
			spacing = ""
			continue
		}
		shown.Body = append(shown.Body, paragraph{Type: "RichTextBlock", Spacing: spacing, Inlines: []textRun{{Type: "TextRun", Text: line, Weight: weight}}})
		spacing, weight = "none", ""
	}
	return teamsPost{Type: "message", Attachments: []attachment{{ContentType: "application/vnd.microsoft.card.adaptive", Content: shown}}}
}
