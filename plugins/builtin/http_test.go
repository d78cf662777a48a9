package builtin_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/inprocess"
	"github.com/wftui/wftui/plugins/sdktest"
)

func serve(t *testing.T) string {
	routes := http.NewServeMux()
	routes.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s %s", r.Method, body)
		for _, name := range []string{"Content-Type", "Idempotency-Key", "Wftui-Callback-Url", "X-Team"} {
			fmt.Fprint(w, "|", r.Header.Get(name))
		}
	})
	routes.HandleFunc("/status/{code}", func(w http.ResponseWriter, r *http.Request) {
		code, _ := strconv.Atoi(r.PathValue("code"))
		w.Header().Set("Location", "/echo")
		w.WriteHeader(code)
		fmt.Fprint(w, `{ "id": 7 }`)
	})
	routes.HandleFunc("/large", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, strings.Repeat("x", 1<<20)) })
	routes.HandleFunc("/hang", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return server.URL
}

func TestHTTPRequests(t *testing.T) {
	site, url := sdktest.New(t), serve(t)
	for want, call := range map[string]sdktest.Call{
		`GET ||test-key||web`:                           {Args: values{"headers": values{"X-Team": "web"}}},
		`POST {"a":1}|application/json|test-key||`:      {Args: values{"body": values{"a": 1}}},
		`PUT hi|text/plain; charset=utf-8|test-key||`:   {Args: values{"method": "put", "body": "hi"}},
		`POST ||test-key|https://example.com/callback|`: {Args: values{}, CallbackToken: "t", CallbackURL: "https://example.com/callback"},
	} {
		args := call.Args.(values)
		args["url"], args["save"] = url+"/echo", "seen"
		if got := site.MustRun(part("http"), call).Variables["seen"].String(); got != want {
			t.Errorf("the server saw %s, want %s", got, want)
		}
	}
}

func TestHTTPPolling(t *testing.T) {
	site, url := sdktest.New(t), serve(t)
	for code, done := range map[string]bool{"202": false, "200": true} {
		args := values{"url": url + "/status/500", "poll_url": url + "/status/" + code, "save": "job"}
		if outcome := site.MustRun(part("http"), sdktest.Call{Args: args, Polling: true}); outcome.Done != done || string(outcome.Variables["job"]) != `{"id":7}` {
			t.Errorf("%s gives %+v", code, outcome)
		}
	}
}

func TestHTTPFailures(t *testing.T) {
	site, url := sdktest.New(t), serve(t)
	for path, permanent := range map[string]bool{
		"/status/302": true, "/status/404": true, "/large": true, "/status/408": false, "/status/429": false, "/status/503": false, "/hang": false,
	} {
		args := values{"url": url + path + "?token=hush", "save": "answer"}
		if path == "/hang" {
			args["timeout"] = "20ms"
		}
		_, err := site.Run(part("http"), sdktest.Call{Args: args})
		if message := fmt.Sprint(err); step.IsPermanent(err) != permanent || !strings.Contains(message, "127.0.0.1") || strings.Contains(message, path) || strings.Contains(message, "hush") {
			t.Errorf("%s gives %v (permanent: %v)", path, err, step.IsPermanent(err))
		}
	}
}

func TestHTTPArgsAreChecked(t *testing.T) {
	site, url := sdktest.New(t), serve(t)
	for want, args := range map[string]any{
		"not an http or https address": strings.Replace(url, "http", "ftp", 1),
		"header":                       values{"url": url, "headers": values{"X-Note": "two\nlines"}},
		"not an HTTP method":           values{"url": url, "method": "GET IT"},
		"at most 10m":                  values{"url": url, "timeout": "1h"},
	} {
		if err := site.CheckArgs(part("http"), args); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v gives %v", args, err)
		}
	}
}

func TestHTTPSendsTheHostThatItIsGiven(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Host) }))
	defer server.Close()
	args := values{"url": server.URL, "headers": values{"host": "www.example.com"}, "save": "host"}
	if got := sdktest.New(t).MustRun(part("http"), sdktest.Call{Args: args}).Variables["host"].String(); got != "www.example.com" {
		t.Errorf("the server saw %s", got)
	}
}

func TestHTTPWaitsAsAskedAndRepeatsAConflictOverItsKey(t *testing.T) {
	now := time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		status, attempt  int
		retryAfter, body string
		wait             time.Duration
		permanent        bool
	}{
		{status: 429, retryAfter: "120", wait: 2 * time.Minute},
		{status: 503, retryAfter: "Mon, 01 Mar 2027 10:00:00 GMT", wait: time.Hour},
		{status: 503, retryAfter: "soon"},
		{status: 409, attempt: 1, permanent: true},
		{status: 409, attempt: 2},
		{status: 409, attempt: 1, body: "A request with this Idempotency-Key is outstanding"},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", c.retryAfter)
			http.Error(w, c.body, c.status)
		}))
		_, err := inprocess.Handler(part("http")).Run(t.Context(), &step.Call{Args: data.Text(server.URL), Attempt: c.attempt, Now: now}, nil)
		server.Close()
		if err == nil || step.IsPermanent(err) != c.permanent || step.WaitAfter(err) != c.wait {
			t.Errorf("%+v gives %v, after %v", c, err, step.WaitAfter(err))
		}
	}
}
