package cli

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
)

// namedFiles is how many files of each kind are listed. --json has them all.
const namedFiles = 20

func (s *session) listFiles(kind string, files []string) { s.listSome(kind, files, len(files)) }

// listSome is listFiles for a caller that knows only the first of some number.
func (s *session) listSome(kind string, files []string, total int) {
	files = files[:min(len(files), namedFiles)]
	for _, file := range files {
		s.say("%-8s %s", kind, file)
	}
	if more := total - len(files); more > 0 {
		s.say("%-8s and %s more", kind, text.Number(more))
	}
}

func (s *session) describeFiles(verb string, result api.ImportResult) {
	files := result.Files
	s.listFiles("left out", files.LeftOut)
	s.listFiles("added", files.Added)
	counts := s.listDifferences(len(files.Added), files.Changed, files.Removed, files.Gone, files.Unchanged)
	s.say("%s %s under %s: %s.", verb, phrase(" and ", when(result.Pages > 0, text.Count(result.Pages, "page")), when(result.Assets > 0, text.Count(result.Assets, "asset"))),
		result.Path, counts)
}

// listDifferences names what has changed or gone, and returns the counts.
func (s *session) listDifferences(added int, changed, removed, gone []string, unchanged int) string {
	s.listFiles("changed", changed)
	s.listFiles("removed", removed)
	s.listFiles("gone", gone)
	counted := func(n int, what string) string { return when(n > 0, text.Number(n)+" "+what) }
	return phrase(", ", counted(added, "added"), counted(len(changed), "changed"), counted(len(removed), "removed"), counted(len(gone), "gone"), counted(unchanged, "unchanged"))
}

// watchPeriod is how often a folder is looked at. Looking, unlike the kernel's notices, works on every
// file system and with every editor's way of saving.
const watchPeriod = 300 * time.Millisecond

// watchFolder imports a folder, and again each time that it has changed and come to rest. Only the first
// import can fail the command: later on, a bad file is somebody's work in progress.
func (s *session) watchFolder(name string, request api.ImportRequest) error {
	if !s.isFolder(name) || request.DryRun {
		return misuse("--watch needs a folder on this machine, and cannot go with --dry-run")
	}
	var watched absences
	if request.Prune {
		watched = absences{}
	}
	imported, _ := s.fingerprint(name, watched)
	result, err := s.importConfirmed(name, request)
	if err == nil {
		err = s.showImport(result, request)
	}
	if err != nil {
		return err
	}
	s.notice("Watching %s; press Ctrl-C to stop.", name)
	for seen, pause, failed := imported, watchPeriod, false; ; {
		select {
		case <-s.ctx.Done():
			return nil
		case <-time.After(pause):
		}
		before, start := seen, time.Now()
		var mayReturn bool
		seen, mayReturn = s.fingerprint(name, watched)
		pause = max(watchPeriod, 10*time.Since(start)) // a large folder is looked at less often
		if seen != before || seen == imported || mayReturn {
			continue
		}
		result, err := s.importFolder(name, request, watched)
		if errors.Is(err, errMayReturn) { // it has gone just now
			continue
		}
		imported = seen
		if failed, err = s.showReimport(result, err, failed); err != nil {
			return err
		}
	}
}

// showReimport says nothing of an import that changed nothing, unless the one before had failed.
func (s *session) showReimport(result api.ImportResult, refusal error, afterFailure bool) (failed bool, err error) {
	switch files := result.Files; {
	case s.ctx.Err() != nil:
		return false, nil
	case fault.CodeOf(refusal) == fault.Denied:
		return true, refusal
	case refusal != nil:
		s.notice("wftui: %v; nothing was imported", refusal)
		return true, nil
	case files != nil && len(files.Added)+len(files.Changed)+len(files.Removed)+len(files.Gone) == 0 && !afterFailure:
		return false, nil
	}
	if err := s.showImport(result, api.ImportRequest{}); err != nil {
		return false, err
	}
	return false, s.out.Flush()
}

// fingerprint changes when any file's name, size or time does. What cannot be read is for the import to report.
// It also reports whether a watched file has only just gone.
func (s *session) fingerprint(name string, watched absences) (_ string, mayReturn bool) {
	folder, err := s.env.Files.OpenFolder(name)
	if err != nil {
		return "", false
	}
	defer folder.Close()
	scan, _ := scanFolder(folder, nil, func(path string) (string, error) {
		info, err := os.Stat(path)
		if err != nil {
			return "", nil
		}
		return fmt.Sprint(info.Size(), info.ModTime().UnixNano()), nil
	})
	hash := sha256.New()
	for _, file := range scan.files {
		fmt.Fprintln(hash, file.name, file.mark)
	}
	return string(hash.Sum(nil)), watched.note(scan, time.Now()) != nil
}
