package simulation

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

var (
	operationCount = flag.Int("operations", 6000, "how many operations to draw")
	firstSeed      = flag.Uint64("seed", 1, "the seed of the first sequence; the others count up from it")
	compareEvery   = flag.Uint64("compare", 10, "replay every Nth sequence on Badger and PostgreSQL")
	replayFile     = flag.String("replay", "", "a transcript to replay, in place of all else")
)

const sequenceLength = 150

func TestRandomSequences(t *testing.T) {
	if *replayFile != "" {
		t.Skip("a transcript is replayed instead")
	}
	stores, began, succeeded := newStores(t), time.Now(), map[string]int{}
	sequences := uint64((*operationCount + sequenceLength - 1) / sequenceLength)
	if testing.Short() {
		sequences = min(sequences, *compareEvery) // which still reaches every store
	}
	for seed := *firstSeed; seed < *firstSeed+sequences; seed++ {
		setups := stores.setups(seed, seed%*compareEvery == 0)
		first := play(t, setups[0], func(s *sim) { s.improvise(rand.New(rand.NewPCG(seed, 0))) })
		if failed := compare(t, first, setups[1:]); failed != nil {
			t.Fatalf("seed %d: %s", seed, report(t, first.transcript, failed, setups))
		}
		for what, count := range first.succeeded {
			succeeded[what] += count
		}
	}
	t.Logf("%d operations in %s; these succeeded: %v", sequences*sequenceLength, time.Since(began).Round(time.Second), succeeded)

	// A product that refused everything would break no invariant.
	expected := slices.Collect(maps.Keys(workflows))
	for _, op := range operations {
		expected = append(expected, op.name)
	}
	for _, what := range expected {
		if succeeded[what] == 0 && sequences >= 20 {
			t.Errorf("%s never succeeded", what)
		}
	}
}

func TestTranscripts(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txt")
	if *replayFile != "" {
		files = []string{*replayFile}
	}
	stores := newStores(t)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			written, setups := parseTranscript(string(text)), stores.setups(0, *replayFile != "")
			first := replay(t, setups[0], written)
			t.Logf("\n%s", first.transcript)
			if failed := compare(t, first, setups[1:]); failed != nil {
				t.Fatal(report(t, first.transcript, failed, setups))
			}
			if skipped := len(written) - len(first.transcript); skipped > 0 {
				t.Errorf("%d of its actions had nothing to act on", skipped)
			}
		})
	}
}

// result is what came of one sequence on one setup.
type result struct {
	setup      setup
	transcript transcript
	states     []string       // after each action, in words that do not depend on the setup
	succeeded  map[string]int // operations, and the models that changed what is live
	failed     *failure
}

func play(t *testing.T, on setup, sequence func(*sim)) *result {
	r := &result{setup: on, succeeded: map[string]int{}}
	r.failed = try(t, func(tr *trial) {
		s := newSim(tr, r)
		sequence(s)
		s.finish()
	})
	if r.failed != nil {
		r.failed.message += fmt.Sprintf(" (at action %d, on %s)", len(r.transcript), on)
	}
	return r
}

func replay(t *testing.T, on setup, actions transcript) *result {
	return play(t, on, func(s *sim) {
		for _, a := range actions {
			s.perform(a.operation, &choices{recorded: a.words})
		}
	})
}

// compare replays a sequence on other setups, and returns the first failure or disagreement.
func compare(t *testing.T, first *result, others []setup) *failure {
	if first.failed != nil {
		return first.failed
	}
	for _, on := range others {
		other := replay(t, on, first.transcript)
		if other.failed != nil {
			return other.failed
		}
		for i, state := range first.states {
			if states := slices.Concat(other.states, []string{"nothing"}); states[i] != state {
				return &failure{"runners and stores agree", fmt.Sprintf("after action %d,\n%s has\n%s\n%s has\n%s", i+1, first.setup, state, on, states[i])}
			}
		}
	}
	return nil
}

// report shrinks a failing transcript, and saves it to a file that outlives the test.
func report(t *testing.T, actions transcript, failed *failure, setups []setup) string {
	deadline := time.Now().Add(time.Minute)
	fails := func(candidate transcript) bool {
		if time.Now().After(deadline) {
			return false
		}
		first := replay(t, setups[0], candidate)
		again := compare(t, first, setups[1:])
		if again == nil || again.kind != failed.kind {
			return false
		}
		actions, failed = first.transcript, again
		return true
	}
	// Shrinking is quickest on the fewest setups that show the failure.
	for all, count := setups, 1; count <= len(all); count++ {
		if setups = all[:count]; fails(actions) {
			actions.shrink(fails)
			break
		}
	}
	file, err := os.CreateTemp("", "wftui-transcript-*.txt")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if _, err := fmt.Fprintf(file, "# %s\n%s", failed.kind, actions); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("%s: %s\n\n%s\nTo see it again: go test ./core/service/simulation -v -replay %s", failed.kind, failed.message, actions, file.Name())
}
