package servicetest

import (
	"errors"
	"sync"

	"github.com/wftui/wftui/core/api"
)

// StartMany has the administrator make many starts at once, all on one URL.
func (w *Workspace) StartMany(count int, request func(i int) api.StartRequest) {
	var starts sync.WaitGroup
	failures := make([]error, count)
	for i := range count {
		start := request(i)
		start.Payload = "https://example.com/page"
		starts.Go(func() { _, failures[i] = api.Start.Call(w.T.Context(), w.Admin, start) })
	}
	starts.Wait()
	w.Must(errors.Join(failures...))
}
