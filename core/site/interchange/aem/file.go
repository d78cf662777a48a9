package aem

// file is a model as docs/models.md describes it.
type file struct {
	ID          string         `yaml:"id"`
	Title       string         `yaml:"title,omitempty"`
	Description string         `yaml:"description,omitempty"`
	Inputs      []string       `yaml:"inputs,omitempty,flow"`
	Variables   map[string]any `yaml:"variables,omitempty"`
	Transient   bool           `yaml:"transient,omitempty"`
	Stages      []string       `yaml:"stages,omitempty,flow"`
	Steps       []*step        `yaml:"steps"`
}

type step struct {
	ID          string    `yaml:"id,omitempty"`
	Title       string    `yaml:"title,omitempty"`
	Stage       string    `yaml:"stage,omitempty"`
	Participant string    `yaml:"participant,omitempty"`
	Chooser     string    `yaml:"chooser,omitempty"`
	Process     string    `yaml:"process,omitempty"`
	External    string    `yaml:"external,omitempty"`
	Container   string    `yaml:"container,omitempty"`
	Goto        string    `yaml:"goto,omitempty"`
	Condition   condition `yaml:",inline"`
	Wait        any       `yaml:"wait,omitempty"` // a duration, or a wait
	Args        any       `yaml:"args,omitempty"` // one string, or a map
	Poll        string    `yaml:"poll,omitempty"`
	Notify      bool      `yaml:"notify,omitempty"`
	Form        []field   `yaml:"form,omitempty"`
	Timeout     *timeout  `yaml:"timeout,omitempty,flow"`
	Or          []*branch `yaml:"or,omitempty"`
	And         []*branch `yaml:"and,omitempty"`

	onTimeout []*step // see raceTimeouts
}

func (s *step) isTask() bool { return s != nil && (s.Participant != "" || s.Chooser != "") }

func (s *step) picksRoute() bool {
	return s.isTask() || s != nil && (s.Process != "" || s.External != "")
}

type branch struct {
	Title     string    `yaml:"title,omitempty"`
	Route     string    `yaml:"route,omitempty"`
	Condition condition `yaml:",inline"`
	Default   bool      `yaml:"default,omitempty"`
	Steps     []*step   `yaml:"steps"`
}

// condition is zero where there is none.
type condition struct {
	When   string `yaml:"when,omitempty"`
	Script string `yaml:"script,omitempty"`
	Rule   string `yaml:"rule,omitempty"`
}

type wait struct {
	Until string `yaml:"until"`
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
