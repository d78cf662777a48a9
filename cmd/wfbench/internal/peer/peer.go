// Package peer runs the engines that wftui is compared with, each in a file of its own. All are
// tuned for speed, and all sync every step to disk before the next one starts.
package peer

import (
	"context"
	"fmt"
	"log/slog"
	"os"

	"github.com/wftui/wftui/cmd/wfbench/internal/sandbox"
)

// Steps is the number of durable steps, which do nothing, in an auto5 instance.
const Steps = 5

// Peer is an engine, and the load under which it does best.
type Peer struct {
	Name      string
	Settings  string // for the report
	InFlight  int    // instances at once
	Instances int    // of auto5; about ten seconds' worth
	Parked    int    // instances that wait for a decision; 0 if its Engine is no Approver
	// CrossesProcess marks a peer whose steps run in another process, as a plugin's do.
	CrossesProcess bool
	// Open starts the engine on an empty store. The sandbox stops it.
	Open func(ctx context.Context, box *sandbox.Sandbox) (Engine, error)
}

// All returns every peer.
func All() []Peer { return []Peer{dbosPeer, riverPeer, goWorkflowsPeer, temporalPeer, restatePeer} }

func (p Peer) String() string { return p.Name }

// Engine is a peer that is running.
type Engine interface {
	// Auto5 starts instance i, and returns once its completion is committed.
	Auto5(ctx context.Context, i int) error
	// CompactSize returns the bytes that the store takes after compaction, without its log.
	CompactSize(ctx context.Context) (int64, error)
}

// Approver is a system whose instances can wait for a person.
type Approver interface {
	// Park starts instance i, and returns once it waits for its decision.
	Park(ctx context.Context, i int) error
	// Approve decides instance i, and returns once its completion is committed.
	Approve(ctx context.Context, i int) error
	// List fetches the first running instances, and counts them.
	List(ctx context.Context, limit int) (int, error)
}

var logger = slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError}))

func instanceID(i int) string { return fmt.Sprintf("wf-%08d", i) }

func increment(_ context.Context, n int) (int, error) { return n + 1, nil }
