package simulation

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"runtime/pprof"
	"slices"
	"sync"
	"testing"
	"time"
)

// failure is the panic that ends a sequence.
type failure struct {
	kind    string // a shrunk transcript must fail in the same way
	message string
}

// trial stands in for the test during one sequence, so that a failure can be shrunk before it is reported.
type trial struct {
	testing.TB
	ctx      context.Context
	watchdog *time.Timer // cancels ctx, unless each action resets it
	cleanups []func()
	doing    string // the kind of any failure now
	log      syncBuffer
}

// patience is how long one action may take before it counts as hanging.
const patience = 40 * time.Second

// try runs a sequence, and returns how it failed, if it did.
func try(t testing.TB, sequence func(*trial)) *failure {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	tr := &trial{TB: t, ctx: ctx, doing: "setting up"}
	tr.watchdog = time.AfterFunc(patience, func() {
		t.Log("an action hangs, in one of these goroutines:")
		_ = pprof.Lookup("goroutine").WriteTo(t.Output(), 1)
		cancel()
	})
	defer tr.watchdog.Stop()
	// The commit loop reports the panics that it contains to the default logger.
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&tr.log, nil)))
	failed := catch[*failure](func() { sequence(tr) })
	tr.doing = "closing"
	for _, cleanup := range slices.Backward(tr.cleanups) {
		if late := catch[*failure](cleanup); failed == nil {
			failed = late
		}
	}
	return failed
}

// catch returns what f panics with, if that is a T.
func catch[T any](f func()) (caught T) {
	defer func() {
		switch value := recover().(type) {
		case nil:
		case T:
			caught = value
		default:
			panic(value)
		}
	}()
	f()
	return caught
}

func (t *trial) failf(format string, args ...any) {
	panic(&failure{kind: t.doing, message: fmt.Sprintf(format, args...)})
}

func (t *trial) Fatal(args ...any)                 { t.failf("%s", fmt.Sprint(args...)) }
func (t *trial) Fatalf(format string, args ...any) { t.failf(format, args...) }
func (t *trial) Cleanup(f func())                  { t.cleanups = append(t.cleanups, f) }
func (t *trial) Context() context.Context          { return t.ctx }
func (t *trial) Output() io.Writer                 { return &t.log }

func (t *trial) TempDir() string {
	dir, err := os.MkdirTemp("", "wftui-simulation")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

type syncBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

// take returns what was written since it was last called.
func (b *syncBuffer) take() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	defer b.buffer.Reset()
	return b.buffer.String()
}
