// Package servicetest runs a real service on Badger in a temporary directory, with a clock that tests move.
package servicetest

import (
	"context"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/automation/launcher"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/service"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/mail/smtp"
	"github.com/wftui/wftui/plugins/builtin"
	"github.com/wftui/wftui/plugins/host"
	"github.com/wftui/wftui/plugins/inprocess"
	"github.com/wftui/wftui/plugins/sdk"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/badger"
	"github.com/wftui/wftui/storage/blob"
)

// Workspace is a service under test. Like a lone command it does not schedule: Advance fires timers.
type Workspace struct {
	*service.Service
	T     testing.TB
	Dir   string
	Clock *clockwork.FakeClock
	Admin api.Client

	options  Options
	close    func()
	requests sync.RWMutex // each holds it for reading
}

// Options add to what a workspace has.
type Options struct {
	Handlers  []step.Handler // besides the built-in ones
	Configure func(*service.Config)
	// ScriptAdapter is a command that calls script.Serve. Without it, no script plugin can be installed.
	ScriptAdapter []string
	// Store comes between the commit loop and Badger, to watch commits or make them fail.
	Store func(storage.Store) storage.Store
	// OpenDB takes the place of Badger and of Store. Restart calls it again, for the same data.
	OpenDB func(*slog.Logger) (*storage.DB, error)
}

// New returns a workspace that is closed when the test ends.
func New(t testing.TB, parts ...*sdk.Part) *Workspace {
	return NewWith(t, Options{Handlers: inprocess.Handlers(parts...)})
}

// NewWith is New with more options.
func NewWith(t testing.TB, options Options) *Workspace {
	w := &Workspace{T: t, Dir: t.TempDir(), Clock: clockwork.NewFakeClockAt(time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)), options: options}
	w.open()
	t.Cleanup(func() {
		w.Drain()
		w.requests.Lock() // a console's may outlast the test, and must not read a closed store
		w.close()
	})
	return w
}

// Restart closes the workspace and opens it again, as a new process would.
func (w *Workspace) Restart() {
	w.close()
	w.open()
}

func (w *Workspace) open() {
	logger := slog.New(slog.NewTextHandler(w.T.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	db, err := w.openDB(logger)
	w.Must(err)
	blobs, err := blob.Open(filepath.Join(w.Dir, "blobs"))
	w.Must(err)
	plugins, err := host.Open(host.Config{
		Dir: filepath.Join(w.Dir, "plugins"), Builtins: slices.Concat(builtin.Parts(), w.options.Handlers), Clock: w.Clock, Logger: logger,
		ScriptAdapter: w.options.ScriptAdapter,
	})
	w.Must(err)
	config := service.Config{
		DB: db, Blobs: blobs, Handlers: plugins, Clock: w.Clock, Logger: logger,
		Workspace: w.Dir, PublishDir: filepath.Join(w.Dir, "published"),
		Site: launcher.Site{RunModes: []string{"author"}},
		Mail: service.MailConfig{Encoder: smtp.Encoder("")},
	}
	if w.options.Configure != nil {
		w.options.Configure(&config)
	}
	w.Service, err = service.New(config)
	w.Must(err)
	w.Admin = w.Client(service.Caller{User: access.Admin, Local: true})
	w.close = func() {
		w.Must(w.Close())
		w.Must(plugins.Close())
		w.Must(db.Close())
	}
}

func (w *Workspace) openDB(logger *slog.Logger) (*storage.DB, error) {
	if w.options.OpenDB != nil {
		return w.options.OpenDB(logger)
	}
	store, err := badger.Open(filepath.Join(w.Dir, "store"), logger)
	if err != nil {
		return nil, err
	}
	if w.options.Store != nil {
		return storage.Open(w.options.Store(store))
	}
	return storage.Open(store)
}

// Client is Service.Client, but keeps working after Restart.
func (w *Workspace) Client(caller service.Caller) api.Client {
	return api.ClientFunc(func(ctx context.Context, request api.Request) error {
		if !w.requests.TryRLock() {
			return fault.Unavailable.New("the test has ended")
		}
		defer w.requests.RUnlock()
		return w.Service.Client(caller).Do(ctx, request)
	})
}

// Must ends the test on an error.
func (w *Workspace) Must(err error) {
	w.T.Helper()
	if err != nil {
		w.T.Fatal(err)
	}
}

// Advance moves the clock, and returns when all that fell due has come to rest.
func (w *Workspace) Advance(d time.Duration) {
	w.T.Helper()
	w.Clock.Advance(d)
	w.Must(w.CatchUp(w.T.Context()))
}

// Call carries out an operation that must succeed.
func Call[Params, Result any](w *Workspace, client api.Client, op api.Op[Params, Result], params Params) Result {
	w.T.Helper()
	result, err := op.Call(w.T.Context(), client, params)
	w.Must(err)
	return result
}
