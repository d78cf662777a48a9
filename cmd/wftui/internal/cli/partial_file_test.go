package cli

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestReplacingAFileLeavesNoPartialOneBehind(t *testing.T) {
	dir := t.TempDir()
	target, abandoned, inUse := filepath.Join(dir, "backup"), filepath.Join(dir, partialPrefix+"A"), filepath.Join(dir, partialPrefix+"B")
	longAgo := time.Now().Add(-2 * abandonedAfter)
	err := errors.Join(os.WriteFile(target, []byte("old"), 0o640), os.WriteFile(abandoned, nil, 0o600), os.WriteFile(inUse, nil, 0o600),
		os.Chmod(target, 0o640), os.Chtimes(abandoned, longAgo, longAgo), os.Chtimes(target, longAgo, longAgo))
	if err != nil {
		t.Fatal(err)
	}
	expectFiles := func(when string) {
		if names, _ := filepath.Glob(filepath.Join(dir, "*")); !slices.Equal(names, []string{inUse, target}) {
			t.Errorf("%s, the folder has %q", when, names)
		}
	}
	probe, unsupported := createUnnamed(dir, 0o600)
	if unsupported == nil {
		defer probe.Close()
	}

	for i, failure := range []error{errors.New("cut short"), nil} {
		err := LocalFiles{}.Replace(target, 0o600, func(file io.Writer) error {
			_, err := io.WriteString(file, "new")
			if unsupported == nil {
				expectFiles("where a kill would strike")
			}
			return errors.Join(err, failure)
		})
		expectFiles("afterwards")
		content, _ := os.ReadFile(target)
		if info, _ := os.Stat(target); !errors.Is(err, failure) || string(content) != []string{"old", "new"}[i] || info.Mode().Perm() != 0o640 {
			t.Errorf("a write that gave %v left %q with mode %v", err, content, info.Mode())
		}
	}
}
