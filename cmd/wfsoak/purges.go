package main

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
)

func (s *site) purge(ctx context.Context, _ int, random *rand.Rand) error {
	if err := pauseUpTo(ctx, 10*longestLife, random); err != nil {
		return err
	}
	// Without a filter it takes runs too, which other loads may still look at.
	request := api.PurgeRequest{OlderThan: "0s", Filter: api.InstanceFilter{State: api.Completed}}
	if coin(random) {
		request = api.PurgeRequest{OlderThan: patience.String()}
	}
	_, err := api.PurgeInstances.Call(ctx, &s.door, request)
	return err
}

// archives is what the purges have written.
type archives struct {
	*site
	read, purged map[string]bool // files, and the instances in them
}

// verify finds each instance that was started either in an archive or in the store.
func (a *archives) verify(ctx context.Context, _ int) error {
	a.mu.Lock()
	started := a.started
	a.mu.Unlock()
	files, err := filepath.Glob(filepath.Join(a.workspace, "archive", "*"))
	if err != nil {
		return err
	}
	for _, file := range files {
		if err := a.readOnce(file); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	for _, id := range started {
		if a.purged[id] {
			continue
		}
		if _, err := api.ShowInstance.Call(ctx, &a.door, api.ShowInstanceRequest{ID: id}); fault.CodeOf(err) == fault.NotFound {
			return fmt.Errorf("instance %s is neither stored nor archived", id)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (a *archives) readOnce(name string) error {
	if a.read[name] {
		return nil
	}
	a.read[name] = true
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	lines, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	for decoder := json.NewDecoder(lines); decoder.More(); {
		var instance struct{ ID string }
		if err := decoder.Decode(&instance); err != nil {
			return err
		}
		a.purged[instance.ID] = true
	}
	return nil
}
