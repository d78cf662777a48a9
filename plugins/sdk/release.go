package sdk

import "strings"

// IsRelease reports whether the payload is a release. Only a chooser, an external step and a step that is
// declared Outside meet one; any other part is called for each member, with that as its payload.
func (j *Job) IsRelease() bool { return strings.HasPrefix(j.call.Payload, "release:") }

// Members returns the paths of a release's pages and assets, or else the payload's own.
func (j *Job) Members() ([]string, error) {
	if j.IsRelease() {
		return j.Children(j.call.Payload)
	}
	path, err := j.Path()
	return []string{path}, err
}
