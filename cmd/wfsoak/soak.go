package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/wftui/wftui/core/api"
)

const (
	longestLife = 200 * time.Millisecond // of a server under load
	// patience is how long anything may take before it counts as stuck, even on a crowded machine.
	patience = 5 * time.Minute
)

type plan struct {
	program, dir, store string
	kills               int
	seed                uint64
}

// soak is a plan being carried out.
type soak struct {
	plan
	*site
	loads     []*load
	server    *server
	lastly    atomic.Bool // the kills are over, and each load is to finish its round
	starting  int         // kills of a server that was still starting
	checks    int
	nextCheck time.Time
}

func (p plan) soak(ctx context.Context) (err error) {
	s := &soak{plan: p}
	if s.site, err = newSite(p); err != nil {
		return err
	}
	defer s.mailbox.Close()
	defer func() { s.server.kill() }()
	if err := s.restart(ctx); err != nil {
		return err
	}
	if err := s.furnish(ctx); err != nil {
		return err
	}

	s.loads = s.allLoads()
	group, running := errgroup.WithContext(ctx)
	for i, load := range s.loads {
		group.Go(func() error { return s.repeat(running, load, rand.New(rand.NewPCG(p.seed, uint64(i)+1))) })
	}
	group.Go(func() error { return s.killAll(running, rand.New(rand.NewPCG(p.seed, 0))) })
	if err := group.Wait(); err != nil {
		return err
	}

	// A last restart shows that the loads' last rounds are on disk too.
	s.server.kill()
	s.nextCheck = time.Time{}
	if err := s.restart(ctx); err != nil {
		return err
	}
	for _, load := range s.loads {
		if err := load.verify(ctx, int(load.rounds.Load())); err != nil {
			return fmt.Errorf("%s, at the end: %w", load.name, err)
		}
		fmt.Printf("%6d rounds of %s\n", load.rounds.Load(), load.name)
	}
	for _, operation := range slices.Sorted(maps.Keys(s.door.cut)) {
		fmt.Printf("%6d times %s was cut short\n", s.door.cut[operation], operation)
	}
	fmt.Printf("%6d undos and restores were finished unasked\n%6d checks of the whole workspace\n", s.door.unaidedJobs.Load(), s.checks)
	fmt.Printf("%6d kills under load, and %d more during start-up; nothing was lost or doubled\n", p.kills, s.starting)
	return s.server.stop()
}

// repeat runs one load's rounds, and verifies after each that exactly that many have had their effect.
func (s *soak) repeat(ctx context.Context, l *load, random *rand.Rand) error {
	for last := false; !last; {
		last = s.lastly.Load()
		round := int(l.rounds.Add(1))
		ctx, cancel := context.WithTimeout(ctx, patience)
		err := l.round(ctx, round, random)
		if err == nil {
			err = l.verify(ctx, round)
		}
		if cancel(); err != nil {
			return fmt.Errorf("%s, round %d: %w", l.name, round, err)
		}
	}
	return nil
}

func (s *soak) killAll(ctx context.Context, random *rand.Rand) error {
	defer s.lastly.Store(true)
	for kill := 1; kill <= s.kills; kill++ {
		if err := s.awaitKill(ctx, random); err != nil {
			return err
		}
		if err := s.killOnce(ctx, random); err != nil {
			return fmt.Errorf("kill %d: %w", kill, err)
		}
		if kill%50 == 0 {
			if err := s.breathe(ctx); err != nil {
				return err
			}
		}
		if kill%100 == 0 {
			log.Println(kill, "kills")
		}
	}
	return nil
}

func (s *soak) awaitKill(ctx context.Context, random *rand.Rand) error {
	life := time.Duration(random.Int64N(int64(longestLife)))
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(life):
		return nil
	case <-s.door.aim:
		return pause(ctx, life/4)
	}
}

// breathe lets each load finish its round, since some requests take longer than a server lives.
func (s *soak) breathe(ctx context.Context) error {
	for _, l := range s.loads {
		begun := l.rounds.Load()
		if err := until(ctx, func() (bool, error) { return l.rounds.Load() > begun, nil }); err != nil {
			return err
		}
	}
	return nil
}

func (s *soak) killOnce(ctx context.Context, random *rand.Rand) error {
	s.door.shut()
	if err := s.server.crash(); err != nil {
		return err
	}
	if share := random.Float64(); random.IntN(5) == 0 { // recovery must survive a kill too
		doomed, err := startServer(s.plan)
		if err != nil {
			return err
		}
		s.starting++
		if err := errors.Join(pause(ctx, time.Duration(share*float64(s.server.startedIn))), doomed.crash()); err != nil {
			return err
		}
	}
	return s.restart(ctx)
}

// restart inspects the workspace as the kill left it, before any request is repeated.
func (s *soak) restart(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if s.server, err = startServer(s.plan); err != nil {
		return err
	}
	client, err := s.server.client(ctx, s.token)
	if err != nil {
		return err
	}
	err = s.checkIfDue(ctx, client)
	if err == nil {
		_, err = importedRound(ctx, client, importRoot, importedNodes)
	}
	for _, root := range []string{newSubtree, keptSubtree} {
		if err == nil {
			_, err = importedRound(ctx, client, root, subtreeNodes)
		}
	}
	s.door.open(client)
	return err
}

// checkIfDue spends at most a fifth of the time on checks, since each takes longer as history grows.
func (s *soak) checkIfDue(ctx context.Context, client api.Client) error {
	began := time.Now()
	if began.Before(s.nextCheck) {
		return nil
	}
	check, err := api.CheckWorkspace.Call(ctx, client, api.CheckWorkspaceRequest{})
	s.checks++
	s.nextCheck = began.Add(5 * time.Since(began))
	if err == nil && check.Flawed > 0 {
		err = fmt.Errorf("the check found %+v", check.Flaws)
	}
	return err
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

func pauseUpTo(ctx context.Context, longest time.Duration, random *rand.Rand) error {
	return pause(ctx, time.Duration(random.Int64N(int64(longest))))
}
