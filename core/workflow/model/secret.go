package model

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"

	"github.com/wftui/wftui/core/data"
)

// variableUse finds the variables that an expression names, as vars.name or vars["name"].
var variableUse = regexp.MustCompile(`\bvars\??(?:\.|\[\\?["'])([\pL\pN_:-]+)`)

// IsSecret reports whether only administrators may see a variable with this value. That holds for the
// texts that the model's file sets, which only they may read, and for whatever goes into the address
// or the headers of a request. What people type into the model's own forms is never secret.
func (m *Model) IsSecret(name string, value data.Value) bool {
	declared, isDeclared := m.Variables[name]
	isSetting := isDeclared && bytes.Equal(declared, value) && bytes.ContainsRune(value, '"') && value.String() != ""
	if !isSetting && !m.sentInRequests()[name] {
		return false
	}
	isField := func(field Field) bool { return field.Name == name }
	return !slices.Contains(m.Inputs, name) && !slices.ContainsFunc(m.all, func(s *Step) bool { return slices.ContainsFunc(s.Task.Form, isField) })
}

// sentInRequests returns the variables that an http step puts into an address or a header.
func (m *Model) sentInRequests() map[string]bool {
	m.findSent.Do(func() {
		m.sent = map[string]bool{}
		for _, step := range m.all {
			var args data.Map
			if step.Handler != httpStep || step.Args.Fixed() || json.Unmarshal(step.Args.Written, &args) != nil {
				continue
			}
			for _, arg := range append([]string{"headers"}, addressArgs...) {
				for _, use := range variableUse.FindAllSubmatch(args[arg], -1) {
					m.sent[string(use[1])] = true
				}
			}
		}
	})
	return m.sent
}
