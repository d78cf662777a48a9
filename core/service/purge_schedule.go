package service

import (
	"context"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/internal/cron"
	"github.com/wftui/wftui/core/internal/scheduler"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/storage"
)

//go:generate go tool msgp -io=false -tests=false -unexported
//msgp:vartuple purgeState pastPurge
//msgp:ignore PurgeConfig
//msgp:newtime
//msgp:timezone utc

// PurgeConfig schedules the purge. The zero value is no schedule.
type PurgeConfig struct {
	Schedule  string
	Timezone  string
	OlderThan time.Duration
}

// Check says why the configuration cannot be used.
func (p PurgeConfig) Check() error {
	_, err := p.next(time.Time{})
	return err
}

// next gives the zero time without a schedule.
func (p PurgeConfig) next(after time.Time) (time.Time, error) {
	switch {
	case p == PurgeConfig{}:
		return time.Time{}, nil
	case p.Schedule == "":
		return time.Time{}, fault.Invalid.New("schedule must be set too")
	case p.OlderThan <= 0:
		return time.Time{}, fault.Invalid.New("older_than must be set too, to an age above zero such as 30d")
	}
	zone, err := cron.Zone(p.Timezone)
	if err != nil {
		return time.Time{}, err
	}
	occurrences, err := cron.Parse(p.Schedule, zone)
	if err != nil {
		return time.Time{}, err
	}
	return occurrences.Next(after), nil
}

// purgeState is the one record of when the next purge is due, and what the last one did.
type purgeState struct {
	Schedule, Timezone string // that Next follows from
	Next               time.Time
	Last               pastPurge
}

type pastPurge struct {
	Time      time.Time
	Purged    int
	Reclaimed int64
	Archive   string
	Problem   string
}

var (
	purgeStates = storage.NewTable("purge", func(*purgeState) string { return "" })
	duePurges   = scheduler.Declare(purgeStates, "purges", func(p *purgeState) time.Time { return p.Next })
)

func purgeStateOf(r storage.Reader) purgeState {
	if state := purgeStates.Get(r, ""); state != nil {
		return *state
	}
	return purgeState{}
}

// planPurge keeps the next occurrence of an unchanged schedule, so one that was missed is still due.
func planPurge(tx *storage.Tx, config PurgeConfig, now time.Time) error {
	next, err := config.next(now)
	if state := purgeStateOf(tx); err == nil && (state.Schedule != config.Schedule || state.Timezone != config.Timezone) {
		purgeStates.Put(tx, &purgeState{Schedule: config.Schedule, Timezone: config.Timezone, Next: next, Last: state.Last})
	}
	return err
}

// purgeWhenDue moves on to the next occurrence only afterwards, so a purge that a stop cut short is
// finished at the next start. All that were missed meanwhile count as this one.
func (s *Service) purgeWhenDue(ctx context.Context, _ []*purgeState) error {
	request := api.PurgeRequest{OlderThan: text.FormatDuration(s.Purge.OlderThan)}
	_, failure := s.asSystem(ctx, api.PurgeInstances.Spec).purgeInstances(request)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if failure != nil {
		s.Logger.Error("the scheduled purge failed", "error", failure)
	}
	return s.DB.Update(ctx, func(tx *storage.Tx) (err error) {
		tx.UseReserve()
		state := purgeStateOf(tx)
		if failure != nil {
			state.Last = pastPurge{Time: s.Clock.Now(), Problem: failure.Error()}
		}
		state.Next, err = s.Purge.next(s.Clock.Now())
		purgeStates.Put(tx, &state)
		return err
	})
}

func (c *call) notePurge(result api.PurgeResult) error {
	return c.DB.Update(c.ctx, func(tx *storage.Tx) error {
		tx.UseReserve()
		state := purgeStateOf(tx)
		state.Last = pastPurge{Time: c.Clock.Now(), Purged: result.Purged, Reclaimed: result.Reclaimed, Archive: result.Archive}
		purgeStates.Put(tx, &state)
		return nil
	})
}

func (in *view) storeStatus() (api.StoreStatus, error) {
	usage, err := in.DB.Usage()
	state := purgeStateOf(in.r)
	status := api.StoreStatus{OnDisk: usage.OnDisk, InTables: usage.InTables, NextPurge: optionalTime(state.Next)}
	if full := in.DB.Room(); full != nil {
		status.Problem = full.Error()
	}
	if last := state.Last; !last.Time.IsZero() {
		result := api.PurgeResult{Purged: last.Purged, Reclaimed: last.Reclaimed, Archive: last.Archive}
		status.LastPurge = &api.PastPurge{Time: last.Time, PurgeResult: result, Problem: last.Problem}
	}
	return status, err
}
