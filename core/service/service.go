// Package service authorises, audits and carries out every operation of package api. The console,
// the command line, SSH and HTTP all reach it through Client.
//
// To add an operation, declare it in package api and give it a row in operations.go: with serveView if
// it only reads, or with serve if it changes things. Such a method calls write, and then settle.
package service

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jonboulle/clockwork"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/automation/bulk"
	"github.com/wftui/wftui/core/automation/launcher"
	"github.com/wftui/wftui/core/automation/mailqueue"
	"github.com/wftui/wftui/core/automation/mailtemplate"
	"github.com/wftui/wftui/core/automation/notify"
	"github.com/wftui/wftui/core/automation/reminder"
	"github.com/wftui/wftui/core/automation/source"
	"github.com/wftui/wftui/core/automation/undo"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/git"
	"github.com/wftui/wftui/core/internal/idempotency"
	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/ops/backup"
	"github.com/wftui/wftui/core/ops/cluster"
	"github.com/wftui/wftui/core/ops/reclaim"
	"github.com/wftui/wftui/core/ops/retention"
	"github.com/wftui/wftui/core/publishing/delivery"
	"github.com/wftui/wftui/core/publishing/public"
	readable "github.com/wftui/wftui/core/site/prose"
	"github.com/wftui/wftui/core/site/repository"
	"github.com/wftui/wftui/core/site/translation"
	"github.com/wftui/wftui/core/workflow/engine"
	"github.com/wftui/wftui/core/workflow/inbox"
	"github.com/wftui/wftui/core/workflow/plugin"
	"github.com/wftui/wftui/core/workflow/task"
	"github.com/wftui/wftui/core/workflow/thread"
	"github.com/wftui/wftui/core/workflow/workdays"
	"github.com/wftui/wftui/storage"
	"github.com/wftui/wftui/storage/blob"
)

// Config is what a service works with. It closes none of it.
type Config struct {
	DB            *storage.DB
	Blobs         *blob.Store
	Handlers      plugin.Manager
	Clock         clockwork.Clock
	Logger        *slog.Logger
	Workspace     string // shown by `status`
	PublishDir    string
	KeepPositions bool   // of cameras, in what is published
	CallbackBase  string // what a callback token is appended to; "" without an HTTP listener
	// PreviewLink returns where a page can be seen as the site would show it, or "". It may be nil.
	PreviewLink   func(path, revision string) string
	Mail          MailConfig
	Purge         retention.Schedule
	KeepHistory   time.Duration // how long a revision stays once it is replaced; 0 for ever
	Files         backup.Files  // what a backup holds besides the store; nil for nothing
	Site          launcher.Site
	RemoteTargets map[string]delivery.Target // besides PublishDir, by name
	Git           GitConfig
	Server        ServerConfig
	Calendar      *workdays.Calendar // nil for the default
	Secrets       engine.Secrets
}

// Service is safe for concurrent use.
type Service struct {
	Config
	engine      *engine.Engine
	roster      *cluster.Roster
	plugins     *cluster.PluginSharing
	outbox      *mailqueue.Outbox
	runs        *bulk.Manager
	notifier    *notify.Notifier
	reminders   *reminder.Reminders
	threads     thread.Hooks
	sizes       cache[[2]string, readable.Size] // by the names of two revisions
	ruleResults cache[ruleKey, ruleResult]
	inboxTexts  inbox.TextCache
	git         *git.Client
	syncing     sync.Map // a channel by source name, which is full during its sync
	templates   *mailtemplate.Set
	hub         *hub
	keeper      *repository.Keeper
	workers     []scheduler.Worker // whose backlog `status` shows
	chores      []scheduler.Worker // which only tidy up
	undos       scheduler.Worker   // the chore that edits content, and so has to end before the engine does
	scheduling  atomic.Bool
	upkeep      sync.Mutex // held through a restore or a rebuild
	progress    sync.Map   // of the requests under way: an api.Progress by request key
	draining    context.Context
	drain       context.CancelCauseFunc
	reclaimer   *reclaim.Reclaimer
}

// New prepares a workspace's store, if that is new, and starts serving it.
func New(config Config) (*Service, error) {
	err := config.DB.Update(context.Background(), func(tx *storage.Tx) error {
		access.Seed(tx)
		return errors.Join(seedModels(tx, config.Clock.Now()), seedLaunchers(tx, config.Clock.Now()), config.Purge.Plan(tx, config.Clock.Now()))
	})
	if err != nil {
		return nil, fmt.Errorf("prepare the workspace: %w", err)
	}
	env := scheduler.Env{DB: config.DB, Clock: config.Clock, Logger: config.Logger}
	s := &Service{Config: config, hub: newHub()}
	s.draining, s.drain = context.WithCancelCause(context.Background())
	if s.roster, err = cluster.NewRoster(config.DB, config.Handlers); err != nil {
		return nil, err
	}
	remoteTargets, err := s.startGit(env)
	if err != nil {
		return nil, err
	}
	s.engine = engine.New(engine.Config{
		Env: env, Blobs: config.Blobs, Handlers: config.Handlers, CallbackBase: config.CallbackBase, Calendar: config.Calendar, Secrets: config.Secrets,
		Roster: s.roster, Targets: delivery.Targets{
			Form:   public.Form{Blobs: config.Blobs, KeepPositions: config.KeepPositions},
			Folder: delivery.Folder(config.PublishDir), Remote: remoteTargets, Server: config.Server.Name,
		},
	})
	translation.Attach(&s.engine.Hooks)
	s.runs = bulk.NewManager(s.engine, s.purgeForRun)
	s.workers = append(s.engine.Workers(), config.Purge.Run(env, s.purgeOnSchedule), launcher.RunSchedules(s.engine, config.Site))
	s.workers = append(s.workers, source.Due.Run(env, s.syncDue), source.RunLeftovers(s.engine))
	s.chores = append(s.chores, idempotency.ExpireReceipts(env))
	s.engine.Hooks.Changed = append(s.engine.Hooks.Changed, task.DropClosedDrafts)
	s.engine.Hooks.Stored = func(tx *storage.Tx, ids []uint64) { inbox.Update(tx, &s.engine.Models, ids) }
	s.chores = append(s.chores, launcher.Attach(s.engine, config.Site)...)
	s.chores = append(s.chores, cluster.Forgotten.Run(env, s.forgetServers))
	s.undos = undo.Unfinished.Run(env, s.finishIntents)
	s.chores = append(s.chores, s.undos)
	s.startMail(env)
	s.announceChanges()
	s.keeper = repository.StartKeeper(config.DB, config.Logger)
	s.reclaimer = reclaim.New(env, config.Blobs, s.keeper, config.KeepHistory)
	s.plugins = cluster.SharePlugins(config.DB, config.Handlers, config.Logger, s.announcePlugins)
	return s, nil
}

// Schedule starts the work that no request causes: timers, retries, and whatever an earlier process
// left undone. A server or a console calls it; a lone command does not.
func (s *Service) Schedule() {
	if s.scheduling.Swap(true) {
		return
	}
	if err := s.joinServers(); err != nil {
		s.Logger.Error("this server could not make itself known to the others", "error", err)
	}
	s.keeper.Stay(s.followAbandonedStages)
	s.reclaimer.Schedule()
	if err := s.runs.Schedule(); err != nil {
		s.Logger.Error("bulk runs could not be taken up", "error", err)
	}
	s.engine.Recover()
	for _, worker := range slices.Concat(s.workers, s.chores) {
		worker.Schedule()
	}
}

// CatchUp does all that Schedule would have done by now, and returns when that has come to rest.
// It is for callers that move the clock themselves.
func (s *Service) CatchUp(ctx context.Context) error {
	s.engine.Recover()
	for busy := true; busy; {
		if err := s.engine.Unattended.Wait(ctx); err != nil {
			return err
		}
		busy = false
		for _, worker := range slices.Concat(s.workers, s.chores) {
			handled, err := worker.CatchUp(ctx)
			if err != nil {
				return err
			}
			busy = busy || handled
		}
	}
	return s.engine.Unattended.Wait(ctx)
}

// Drain fails the requests that are only waiting, now and from now on, so that their senders can
// repeat them with the workspace's next owner.
func (s *Service) Drain() { s.drain(fault.Unavailable.New("wftui is stopping")) }

// Close lets the running steps finish, and stops. Requests must have ended.
func (s *Service) Close() (err error) {
	s.Drain()
	s.undos.Close()
	s.reclaimer.Close()
	s.keeper.Stop()
	s.plugins.Close()
	s.runs.Close(s.engine.Close)
	s.keeper.Close()
	err = s.notifier.Flush(context.Background())
	for _, worker := range slices.Concat(s.workers, s.chores) {
		worker.Close()
	}
	return err
}
