package host

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/wftui/wftui/core/workflow/step"
)

var (
	pluginName = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{0,63}$`)
	// A bound such as {1,200} would copy these large classes 200 times at every start of wftui.
	visible = regexp.MustCompile(`^[\pL\pN\pP\pS]+$`)
)

func isOneWord(s string) bool { return utf8.RuneCountInString(s) <= 200 && visible.MatchString(s) }

// interview starts a candidate, and fills in what it says of itself.
func (h *Host) interview(ctx context.Context, candidate *program) error {
	process, err := h.start(ctx, *candidate, &journal{clock: h.config.Clock})
	if err != nil {
		return err
	}
	process.stop()
	said := process.client.Description
	candidate.Name, candidate.Version, candidate.Parts, candidate.Installed = said.Name, said.Version, said.Parts, h.config.Clock.Now()
	switch {
	case !pluginName.MatchString(said.Name):
		return fmt.Errorf(`its name %.80q must be at most 64 lower-case letters, digits, ".", "_" and "-"`, said.Name)
	case !isOneWord(said.Version):
		return fmt.Errorf("its version %.80q must be one word, such as 1.0.0", said.Version)
	case len(said.Parts) == 0:
		return errors.New("it serves no step, chooser or rule")
	}
	seen := map[partKey]bool{}
	for _, part := range said.Parts {
		switch {
		case !slices.Contains([]step.Kind{step.KindStep, step.KindChooser, step.KindRule}, part.Kind):
			return fmt.Errorf("its part %.80q is a %.40q, which this wftui does not know", part.Name, part.Kind)
		case !isOneWord(part.Name):
			return fmt.Errorf("the name of its %s %.80q must be one word", part.Kind, part.Name)
		case seen[keyOf(part)]:
			return fmt.Errorf("it serves the %s %s twice", part.Kind, part.Name)
		}
		seen[keyOf(part)] = true
	}
	return nil
}

// checkClaims refuses a release that has a part whose name is taken.
func (h *Host) checkClaims(r release) error {
	for _, part := range r.Parts {
		holder, taken := h.Lookup(part.Kind, part.Name)
		switch {
		case !taken || holder.Info().Plugin == r.Name:
		case holder.Info().Plugin == "":
			return fmt.Errorf("the %s %s is built in; rename the plugin's", part.Kind, part.Name)
		default:
			return fmt.Errorf("the plugins %s and %s both claim the %s %s; rename it, or remove %[2]s first", r.Name, holder.Info().Plugin, part.Kind, part.Name)
		}
	}
	return nil
}
