package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/mail/sink"
)

// Each load has pages of its own. The step `count` adds one to a page's property n, so a step that
// was lost or took effect twice shows in that number for good.
const (
	reviewedPage = "/content/reviewed"
	watchedPage  = "/content/watched"
	mailedPage   = "/content/mailed"
	importRoot   = "/content/imported"
	bulkPages    = 12

	count = `{process: set, args: {n: "${(props.n ?? 0) + 1}"}}`
)

var models = []string{
	`{id: review, steps: [` + count + `, {participant: administrators, notify: true}, ` + count + `, {process: activate}]}`,
	`{id: twice, steps: [` + count + `, ` + count + `]}`,
	`{id: twice-transient, transient: true, steps: [` + count + `, ` + count + `]}`,
	`{id: count-and-publish, steps: [` + count + `, {process: activate}]}`,
	`{id: launched, steps: [{wait: 5ms}, {container: twice}]}`,
	`{id: mail, steps: [{process: email, args: {to: team@example.com, subject: "Round ${(props.n ?? 0) + 1}", body: Hello}}, ` + count + `]}`,
}

const launcher = `{id: on-edit, event: modified, glob: ` + watchedPage + `, model: launched, exclude: ["event-user-data:changedByWorkflowProcess"]}`

// site is the workspace under load, and what the world outside has seen of it.
type site struct {
	workspace, token string
	door             door
	mailbox          *sink.Server

	mu      sync.Mutex
	started []string                   // the instances whose start was acknowledged
	letters map[string]map[string]bool // the Message-IDs that have arrived, by subject
}

func newSite(p plan) (_ *site, err error) {
	s := &site{workspace: p.dir, letters: map[string]map[string]bool{}, door: door{aim: make(chan struct{}), cut: map[string]int{}}}
	if s.mailbox, err = sink.Start(sink.Options{Arrived: s.noteArrival}); err != nil {
		return nil, err
	}
	smtp := s.mailbox.Settings()
	settings := fmt.Sprintf("store: %q\nsmtp: {host: %s, port: %d, from: %q}\n", p.store, smtp.Host, smtp.Port, smtp.From)
	if err := os.WriteFile(filepath.Join(p.dir, "wftui.yaml"), []byte(settings), 0o600); err != nil {
		return nil, err
	}
	create := exec.Command(p.program, "--data", p.dir, "--json", "token", "create", "admin")
	create.Stderr = os.Stderr
	created, err := create.Output()
	if err != nil {
		return nil, fmt.Errorf("make a token with %s: %w", p.program, err)
	}
	var token api.Token
	err = json.Unmarshal(created, &token)
	s.token = token.Secret
	return s, err
}

func (s *site) noteArrival(arrival sink.Arrival) {
	message, _ := arrival.Message() // one that does not decode is missed under its subject
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.letters[message.Subject] == nil {
		s.letters[message.Subject] = map[string]bool{}
	}
	s.letters[message.Subject][message.ID] = true
}

func bulkPaths() (paths []string) {
	for i := range bulkPages {
		paths = append(paths, fmt.Sprintf("/content/bulk/page-%d", i))
	}
	return paths
}

func (s *site) furnish(ctx context.Context) error {
	for _, page := range append(bulkPaths(), reviewedPage, watchedPage, mailedPage) {
		if _, err := api.AddNode.Call(ctx, &s.door, api.AddRequest{Path: page, Type: "cq:Page", Properties: data.Map{"n": data.Value("0")}}); err != nil {
			return err
		}
	}
	for _, model := range models {
		if _, err := api.SyncModel.Call(ctx, &s.door, api.ModelSource{Source: model}); err != nil {
			return err
		}
	}
	if err := s.importBigSite(ctx, bigPages, 0); err != nil {
		return err
	}
	_, err := api.SaveLauncher.Call(ctx, &s.door, api.LauncherSource{Source: launcher})
	return err
}

func (s *site) start(ctx context.Context, model, page string, noWait bool) (api.Instance, error) {
	instance, err := api.Start.Call(ctx, &s.door, api.StartRequest{Model: model, Payload: page, NoWait: noWait})
	if err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.started = append(s.started, instance.ID)
	}
	return instance, err
}

// wantCount waits until no instance runs on a page, and then compares its n.
func (s *site) wantCount(ctx context.Context, page api.NodeRequest, want int) error {
	err := until(ctx, func() (bool, error) {
		running, err := api.ListInstances.Call(ctx, &s.door, api.ListInstancesRequest{InstanceFilter: api.InstanceFilter{State: api.Running, Payload: page.Path}})
		if err == nil && len(running.Items) > 0 && running.Items[0].Failure != nil {
			err = fmt.Errorf("instance %s has failed: %s", running.Items[0].ID, running.Items[0].Failure.Message)
		}
		return len(running.Items) == 0, err
	})
	if err != nil {
		return err
	}
	page.Path += "/jcr:content"
	node, err := api.GetNode.Call(ctx, &s.door, page)
	if got := node.Properties["n"].String(); err == nil && got != strconv.Itoa(want) {
		return fmt.Errorf("%s counts %s, and should count %d", page.Path, got, want)
	}
	return err
}
