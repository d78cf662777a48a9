package builtin

import (
	"bytes"
	"net/http"
	"strconv"
	"time"

	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/sdk"
)

// classify marks the failure of a request that was answered: whether it is tried again, and how soon.
func classify(failure error, job *sdk.Job, response *http.Response, body []byte) error {
	wait, asked := retryAfter(response.Header.Get("Retry-After"), job.Now())
	switch status := response.StatusCode; {
	case status >= 500, status == http.StatusRequestTimeout, status == http.StatusTooManyRequests:
	// A server that is still working on an earlier request with the same Idempotency-Key answers 409.
	// After a crash, the repeat counts as the first attempt, and only the answer can tell.
	case status == http.StatusConflict && (job.Attempt() > 1 || asked || bytes.Contains(bytes.ToLower(body), []byte("idempoten"))):
	default:
		return sdk.Permanent(failure)
	}
	return step.RetryAfter(failure, wait)
}

// retryAfter reads the header, which holds seconds or a date.
func retryAfter(header string, now time.Time) (wait time.Duration, given bool) {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	date, err := http.ParseTime(header)
	if err != nil {
		return 0, false
	}
	return date.Sub(now), true
}
