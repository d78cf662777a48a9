package cli

import (
	"errors"
	"strings"
	"time"
)

// pruneAfter is how long a watched file must stay away to count as deleted. Editors save by moving a file
// aside, and a checkout or a build removes many and writes them again.
const pruneAfter = 5 * time.Second

var errMayReturn = errors.New("a file is missing, and may come back")

// absences holds the files that a watch has seen, each with the time since when it has been missing, or else
// the zero time. A nil one notes nothing.
type absences map[string]time.Time

// note takes in a scan. It returns errMayReturn if pruning by that scan could be premature.
func (a absences) note(scan *folderScan, now time.Time) (err error) {
	if a == nil {
		return nil
	}
	present := make(map[string]bool, len(scan.files))
	for _, file := range scan.files {
		if isFolder := strings.HasSuffix(file.name, "/"); !isFolder {
			present[file.name], a[file.name] = true, time.Time{}
		}
	}
	for name, since := range a {
		switch {
		case present[name]:
		case since.IsZero():
			a[name], err = now, errMayReturn
		case now.Sub(since) < pruneAfter:
			err = errMayReturn
		default:
			delete(a, name)
		}
	}
	return err
}
