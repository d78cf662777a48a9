package aem

import "slices"

// file is a model as docs/models.md describes it.
type file struct {
	ID          string         `yaml:"id"`
	Title       string         `yaml:"title,omitempty"`
	Description string         `yaml:"description,omitempty"`
	Inputs      []any          `yaml:"inputs,omitempty,flow"` // each a name or a field
	Variables   map[string]any `yaml:"variables,omitempty"`
	Transient   bool           `yaml:"transient,omitempty"`
	Stages      []string       `yaml:"stages,omitempty,flow"`
	Steps       []*step        `yaml:"steps"`
}

type step struct {
	ID           string    `yaml:"id,omitempty"`
	Title        string    `yaml:"title,omitempty"`
	Stage        string    `yaml:"stage,omitempty"`
	Participant  string    `yaml:"participant,omitempty"`
	Instructions string    `yaml:"instructions,omitempty"`
	Due          string    `yaml:"due,omitempty"`
	Chooser      string    `yaml:"chooser,omitempty"`
	Process      string    `yaml:"process,omitempty"`
	External     string    `yaml:"external,omitempty"`
	Container    string    `yaml:"container,omitempty"`
	Goto         string    `yaml:"goto,omitempty"`
	Condition    condition `yaml:",inline"`
	Wait         any       `yaml:"wait,omitempty"` // a duration, or a wait
	Args         any       `yaml:"args,omitempty"` // one string, or a map
	Poll         string    `yaml:"poll,omitempty"`
	Notify       bool      `yaml:"notify,omitempty"`
	Form         []field   `yaml:"form,omitempty"`
	Timeout      *timeout  `yaml:"timeout,omitempty,flow"`
	Or           []*branch `yaml:"or,omitempty"`
	And          []*branch `yaml:"and,omitempty"`

	onTimeout []*step // see raceTimeouts
	delay     any     // the Wait that it becomes unless somebody has to pick a route after it
	saves     []*step // write what its form cannot; see placeSaves
}

func (s *step) isTask() bool { return s != nil && (s.Participant != "" || s.Chooser != "") }

// mayEndInTask reports whether a person can be the last to act before the step after s.
func (s *step) mayEndInTask() bool {
	return s.isTask() || s != nil && slices.ContainsFunc(s.Or, func(b *branch) bool { return len(b.Steps) > 0 && b.Steps[len(b.Steps)-1].mayEndInTask() })
}

func (s *step) picksRoute() bool {
	return s.isTask() || s != nil && (s.Process != "" || s.External != "")
}

type branch struct {
	Title     string    `yaml:"title,omitempty"`
	Route     string    `yaml:"route,omitempty"`
	Condition condition `yaml:",inline"`
	Default   bool      `yaml:"default,omitempty"`
	Steps     []*step   `yaml:"steps"`

	flagged bool // it is AEM's default route, and not only the one that is taken if no rule holds
	always  bool // its rule is `return true`
}

func (b *branch) isRoute() bool { return b.Route != "" && b.Condition == (condition{}) }

// condition is zero where there is none.
type condition struct {
	When   string `yaml:"when,omitempty"`
	Script string `yaml:"script,omitempty"`
	Rule   string `yaml:"rule,omitempty"`
}

type wait struct {
	Until string `yaml:"until"`
	Pin   bool   `yaml:"pin,omitempty"`
}

type timeout struct {
	After  string `yaml:"after"`
	Route  string `yaml:"route,omitempty"`
	Notify string `yaml:"notify,omitempty"`
	Fail   bool   `yaml:"fail,omitempty"`

	advances bool // Route is set once the next step is known
}

type field struct {
	Name     string   `yaml:"name"`
	Type     string   `yaml:"type,omitempty"`
	Label    string   `yaml:"label,omitempty"`
	Required bool     `yaml:"required,omitempty"`
	Options  []string `yaml:"options,omitempty,flow"`
	Save     string   `yaml:"save,omitempty"`
}
