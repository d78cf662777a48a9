package engine

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/fault"
)

// Secrets reads each of a workspace's secrets, by name.
type Secrets map[string]func() (string, error)

// secretKeeper hands out the secrets that one call's arguments name, and keeps them out of what the call leaves behind.
type secretKeeper struct {
	secrets   Secrets
	spellings []string // of those handed out
}

func (k *secretKeeper) read(name string) (string, error) {
	if k.secrets[name] == nil {
		return "", fault.NotFound.New("there is no secret %q; add it under `secrets` in wftui.yaml", name)
	}
	secret, err := k.secrets[name]()
	if err != nil {
		return "", fault.Invalid.New("the secret %s cannot be read: %v", name, err)
	} else if secret == "" {
		return "", fault.Invalid.New("the secret %s is empty", name)
	}
	inJSON := strings.TrimSuffix(string(data.Text(secret)[1:]), `"`)
	k.spellings = append(k.spellings, inJSON, strings.ReplaceAll(inJSON, "/", `\/`), secret, url.QueryEscape(secret), url.PathEscape(secret))
	return secret, nil
}

const hiddenSecret = "…"

func (k *secretKeeper) hide(text string) string {
	const shortestPart = 4
	for _, secret := range k.spellings {
		text = strings.ReplaceAll(text, secret, hiddenSecret)
		for cut := len(secret) - 1; cut >= shortestPart; cut-- { // a long message is cut off
			if before, found := strings.CutSuffix(text, secret[:cut]); found {
				text = before + hiddenSecret
			}
		}
	}
	return text
}

// hidePieces is for a failure's message. There a secret may stand in pieces, because the server shortened or
// escaped it, or because the step has already taken some of its words out.
func (k *secretKeeper) hidePieces(message string) string {
	const shortestPiece = 6
	letters := []rune(message)
	var shown strings.Builder
	hiddenUntil := -1
	for i, letter := range letters {
		piece := string(letters[i:min(i+shortestPiece, len(letters))])
		isPiece := func(secret string) bool { return strings.Contains(secret, piece) }
		switch {
		case i+shortestPiece <= len(letters) && slices.ContainsFunc(k.spellings, isPiece):
			if i > hiddenUntil {
				shown.WriteString(hiddenSecret)
			}
			hiddenUntil = i + shortestPiece
		case i >= hiddenUntil:
			shown.WriteRune(letter)
		}
	}
	return shown.String()
}

// redact takes the secrets out of an outcome, since a server may repeat what it was sent.
func (k *secretKeeper) redact(o *outcome) {
	if len(k.spellings) == 0 {
		return
	}
	o.result.Comment = k.hide(o.result.Comment)
	for name, value := range o.result.Variables {
		hidden := data.Value(k.hide(string(value)))
		if !json.Valid(hidden) {
			hidden = data.Text(string(hidden))
		}
		o.result.Variables[name] = hidden
	}
	if o.err != nil {
		o.err = rewordedError{o.err, k.hidePieces(k.hide(o.err.Error()))}
	}
}

// rewordedError has another message than the error whose marks it keeps.
type rewordedError struct {
	cause   error
	message string
}

func (e rewordedError) Error() string { return e.message }
func (e rewordedError) Unwrap() error { return e.cause }
