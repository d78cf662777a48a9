package builtin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/plugins/sdk"
)

const (
	longestRequest = 10 * time.Minute
	// maxSaved bounds a response that becomes a variable, and so is rewritten at each later step.
	maxSaved = 256 << 10
)

type httpArgs struct {
	URL     string        `arg:"url,required,whole" help:"An http or https address"`
	Method  string        `arg:"method" help:"POST if there is a body or the step is external, else GET"`
	Headers sdk.Map       `arg:"headers"`
	Body    sdk.JSON      `arg:"body" help:"Text is sent as it is, anything else as JSON"`
	Save    string        `arg:"save" help:"The variable that gets the response's body"`
	Timeout time.Duration `arg:"timeout" default:"30s" help:"At most 10m"`
	XLIFF   bool          `arg:"xliff" help:"Send a language copy's text as the body, and expect its translation"`
	PollURL string        `arg:"poll_url" help:"Where an external step with poll asks; 202 means not yet"`
}

func (a httpArgs) Validate() error {
	for _, address := range []string{a.URL, cmp.Or(a.PollURL, a.URL)} {
		if u, err := url.Parse(address); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
			return errors.New("the url or the poll_url is not an http or https address") // which may hold a secret
		}
	}
	for name, value := range a.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value.String()) {
			return fmt.Errorf("the header %q holds a character that HTTP does not allow there", name)
		}
	}
	if a.Method != "" && !httpguts.ValidHeaderFieldName(a.Method) {
		return fmt.Errorf("%q is not an HTTP method", a.Method)
	}
	if a.Timeout <= 0 || a.Timeout > longestRequest {
		return fmt.Errorf("the timeout must be above 0 and at most %s", text.FormatDuration(longestRequest))
	}
	return nil
}

// client follows no redirects: one would turn a POST into a GET that seems to succeed, and could
// carry the model's headers to another host.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func sendHTTP(ctx context.Context, job *sdk.Job, args httpArgs) error {
	ctx, cancel := context.WithTimeout(ctx, args.Timeout)
	defer cancel()
	request, err := newRequest(ctx, job, args)
	if err != nil {
		return sdk.Permanent(err)
	}
	// Everyone who sees the instance sees its history, and any part of an address after its host may be a secret.
	what := request.Method + " " + request.URL.Host
	response, err := client.Do(request)
	if err != nil {
		return fmt.Errorf("%s: %w", what, errors.Unwrap(err))
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxSaved+1))
	if err != nil {
		return fmt.Errorf("%s: %w", what, err)
	}
	outcome := what + " answered " + response.Status
	if status := response.StatusCode; status/100 != 2 {
		reason := cmp.Or(withoutSecrets(strings.TrimSpace(string(body)), request.URL, args.Headers), "no body")
		if location, err := response.Location(); err == nil {
			reason = "a redirect to " + location.Host + ", which is not followed"
		}
		return classify(fmt.Errorf("%s: %.200s", outcome, reason), job, response, body)
	}
	job.Comment(outcome)
	if job.Polling() && response.StatusCode != http.StatusAccepted {
		job.Done()
	}
	switch {
	case args.Save == "":
	case len(body) > maxSaved:
		return sdk.Permanent(fmt.Errorf("%s, but with more than the %d KiB that can be saved", outcome, maxSaved>>10))
	case json.Valid(body):
		job.SetVar(args.Save, json.RawMessage(body))
	default:
		job.SetVar(args.Save, string(body))
	}
	return nil
}

// withoutSecrets takes the words of a request's address and headers out of an answer that repeats them.
func withoutSecrets(answer string, address *url.URL, headers sdk.Map) string {
	const shortestSecret = 6
	sent := []string{address.User.String(), address.Path, address.EscapedPath(), address.RawQuery}
	for _, values := range address.Query() {
		sent = append(sent, values...)
	}
	for _, value := range headers {
		sent = append(sent, value.String())
	}
	words := strings.FieldsFunc(strings.Join(sent, " "), func(r rune) bool { return strings.ContainsRune(" /:&=,;", r) })
	// A key in base64 has those signs in it, and goes as a whole so that its short parts do not stay behind.
	words = append(words, strings.Fields(strings.Join(sent, " "))...)
	slices.SortFunc(words, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, word := range words {
		if len(word) >= shortestSecret {
			answer = strings.ReplaceAll(answer, word, "…")
		}
	}
	return answer
}

func newRequest(ctx context.Context, job *sdk.Job, args httpArgs) (*http.Request, error) {
	method := http.MethodGet
	switch {
	case job.Polling() && args.PollURL == "":
		return nil, errors.New("the step has `poll`, so its args need a poll_url")
	case job.Polling():
		args.URL, args.Method, args.Body = args.PollURL, "", nil
	case args.XLIFF:
		method, args.Body = http.MethodPost, job.Var("xliff")
	case !args.Body.IsNull() || job.CallbackToken() != "":
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, strings.ToUpper(cmp.Or(args.Method, method)), args.URL, strings.NewReader(args.Body.String()))
	if err != nil {
		return nil, err
	}
	header := request.Header
	switch {
	case args.Body.IsText() && args.XLIFF:
		header.Set("Content-Type", "application/xliff+xml")
	case args.Body.IsText():
		header.Set("Content-Type", "text/plain; charset=utf-8")
	case !args.Body.IsNull():
		header.Set("Content-Type", "application/json")
	}
	if !job.Polling() {
		for name, value := range map[string]string{
			"Idempotency-Key": job.Key(), "Wftui-Callback-Token": job.CallbackToken(), "Wftui-Callback-Url": job.CallbackURL(),
		} {
			if value != "" {
				header.Set(name, value)
			}
		}
	}
	for name, value := range args.Headers {
		header.Set(name, value.String())
	}
	request.Host = cmp.Or(header.Get("Host"), request.Host) // net/http ignores it among the headers
	return request, nil
}
