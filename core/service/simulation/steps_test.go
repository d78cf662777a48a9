package simulation

import (
	"context"
	"errors"
	"strconv"
	"sync/atomic"

	"github.com/wftui/wftui/plugins/sdk"
)

// ledger is the node on which countStep counts, in one property for each request.
const ledger = "/content/ledger"

// countStep marks its payload and adds one to its request's count, so that it shows if it commits twice or never.
var countStep = sdk.Step("count", "Count", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error {
	node, err := job.Node(ledger)
	if err != nil {
		return err
	}
	request := job.Var("request").String()
	count, _ := strconv.Atoi(node.Props[request].Text()) // none is 0
	job.Set(ledger, request, strconv.Itoa(count+1))
	job.SetProp("countedBy", request)
	return nil
})

// checkpoint is a step that does nothing, unless the test has it fail or holds it open.
type checkpoint struct {
	next atomic.Pointer[func() error] // what its next call does

	// While a call is held:
	letGo    chan struct{}
	answered chan error // the answer to the request that led to the call
}

func (c *checkpoint) step() *sdk.Part {
	return sdk.Step("checkpoint", "Checkpoint", func(context.Context, *sdk.Job, sdk.NoArgs) error {
		if behave := c.next.Swap(nil); behave != nil {
			return (*behave)()
		}
		return nil
	}, sdk.Concurrency(8))
}

func (c *checkpoint) holding() bool { return c.letGo != nil }

// choose picks what happens if a request leads to the step. The function that it returns makes that
// request, and returns when it is answered or the step is held.
func (c *checkpoint) choose(from *choices) func(request func() error) error {
	fates := []string{"smooth", "smooth", "smooth", "smooth", "smooth", "failing"}
	if !c.holding() {
		fates = append(fates, "held", "held")
	}
	switch from.oneOf(fates...) {
	case "failing":
		return c.failDuring
	case "held":
		return c.holdDuring
	default:
		return func(request func() error) error { return request() }
	}
}

func (c *checkpoint) failDuring(request func() error) error {
	c.next.Store(new(func() error { return sdk.Permanent(errors.New("failed on purpose")) }))
	defer c.next.Store(nil)
	return request()
}

func (c *checkpoint) holdDuring(request func() error) error {
	reached, letGo, answered := make(chan struct{}), make(chan struct{}), make(chan error, 1)
	c.next.Store(new(func() error { //nolint:unparam // other stand-ins for the step fail
		close(reached)
		<-letGo
		return nil
	}))
	defer c.next.Store(nil)
	go func() { answered <- request() }()
	select {
	case err := <-answered:
		return err
	case <-reached:
		c.letGo, c.answered = letGo, answered
		return nil
	}
}

// release lets a held step go on, and waits for the answer to its request.
func (c *checkpoint) release() error {
	if !c.holding() {
		return nil
	}
	close(c.letGo)
	c.letGo = nil
	return <-c.answered
}
