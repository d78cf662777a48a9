package host_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/host"
)

// pageHost answers every read with a page that has ten properties.
type pageHost struct {
	step.Host
	reads int
}

var page = func() *content.Node {
	props := content.Properties{}
	for i := range 10 {
		props[fmt.Sprint("jcr:property", i)] = content.String("a value of ordinary length")
	}
	return &content.Node{Type: content.PageType, Children: []*content.Node{{Name: content.ContentName, Props: props}}}
}()

func (h *pageHost) Node(string) (*content.Node, error) {
	h.reads++
	return page, nil
}

var pageCall = &step.Call{Payload: "/content/page", Model: "model", Step: "step", Attempt: 1}

func TestThePayloadIsReadOnceACallAndOnlyForPartsThatLookAtIt(t *testing.T) {
	f := newFixture(t, host.Settings{}).install("1")
	for name, want := range map[string]int{"read": 3, "nothing": 0} {
		engine := new(pageHost)
		for range 3 {
			must(f.step(name).Run(t.Context(), pageCall, engine))
		}
		if engine.reads != want {
			t.Errorf("three calls of %s read %d times, want %d", name, engine.reads, want)
		}
	}
}

// BenchmarkCalls keeps about a thousand calls in flight.
func BenchmarkCalls(b *testing.B) {
	f := newFixture(b, host.Settings{}).install("1")
	f.config.Clock = nil
	f.open()
	for _, name := range []string{"nothing", "read"} {
		handler := f.step(name)
		b.Run(name, func(b *testing.B) {
			b.SetParallelism(1000 / runtime.GOMAXPROCS(0))
			b.RunParallel(func(calls *testing.PB) {
				for engine := new(pageHost); calls.Next(); {
					must(handler.Run(b.Context(), pageCall, engine))
				}
			})
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "calls/s")
		})
	}
}
