package api

// WorkflowReport is the migration report on the AEM models and launchers of an import.
type WorkflowReport struct {
	Models    []ImportedModel    `json:"models"`
	Launchers []ImportedLauncher `json:"launchers"`
	Needs     []Need             `json:"needs"`
	// Replaces names what the workspace has in another version, as "model ID" or "launcher ID".
	Replaces []string `json:"replaces"`
}

// ImportedModel is ready if it needs nothing, and it and its child models have kept their meaning.
type ImportedModel struct {
	ID         string   `json:"id"`
	Title      string   `json:"title"`
	Ready      bool     `json:"ready"`
	Obstacle   string   `json:"obstacle,omitempty"` // the first reason why it cannot run as it did
	Missing    []string `json:"missing"`
	Notes      []string `json:"notes"`                 // where it will not do what it did in AEM
	EmptySteps []string `json:"empty_steps,omitempty"` // which name nothing to call, and do nothing
}

// ImportedLauncher is a launcher as it is saved.
type ImportedLauncher struct {
	ID      string `json:"id"`
	Model   string `json:"model"`
	Enabled bool   `json:"enabled"`
	Idle    string `json:"idle,omitempty"` // why it reacts to no change
}

// Need is something that models name and the workspace lacks.
type Need struct {
	Kind   NeedKind `json:"kind"`
	Name   string   `json:"name"`
	Models []string `json:"models"`
}

// NeedKind says what sort of thing is lacking.
type NeedKind string

// The kinds of need.
const (
	NeedHandler NeedKind = "handler"
	NeedScript  NeedKind = "script"
	NeedGroup   NeedKind = "group" // or a user: a model does not say which
	NeedModel   NeedKind = "model"
)
