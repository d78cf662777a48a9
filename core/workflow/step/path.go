package step

import (
	"strings"

	"github.com/wftui/wftui/core/site/content"
)

// ReleasePrefix and a release's name make its payload.
const ReleasePrefix = "release:"

// CleanPath cleans a path that a handler names. A release stays as it is: a handler may list its members,
// activate it and deactivate it, and the engine refuses all else.
func CleanPath(path string) (string, error) {
	if strings.HasPrefix(path, ReleasePrefix) {
		return path, nil
	}
	return content.CleanPath(path)
}
