package api

import (
	"fmt"
	"slices"
	"strings"
)

// Operations on the configuration as files.
var (
	ExportConfig = declare[None, ExportedConfig]("config.export", Admins, Reads)
	// DiffConfig says what ApplyConfig would do, and refuses what that would refuse.
	DiffConfig  = declare[ConfigRequest, ConfigChanges]("config.diff", Admins, Reads)
	ApplyConfig = declare[ConfigRequest, ConfigChanges]("config.apply", Admins, Writes)
)

// The places in a configuration folder. A folder's name ends in a slash.
const (
	ConfigUsers       = "users.yaml"
	ConfigGroups      = "groups.yaml"
	ConfigGrants      = "grants.yaml"
	ConfigProtections = "protections.yaml"
	ConfigModels      = "models/"
	ConfigLaunchers   = "launchers/"
	ConfigReminders   = "reminders/"
	ConfigTemplates   = "templates/"
)

// ConfigPlaces lists them all.
var ConfigPlaces = []string{
	ConfigUsers, ConfigGroups, ConfigGrants, ConfigProtections, ConfigModels, ConfigLaunchers, ConfigReminders, ConfigTemplates,
}

// MaxConfigBytes bounds all the files of a configuration together.
const MaxConfigBytes = 16 << 20

// ConfigPlaceOf returns the place that a file's name, relative and with slashes, belongs to, or "".
func ConfigPlaceOf(name string) string {
	if folder, _, inFolder := strings.Cut(name, "/"); inFolder {
		name = folder + "/"
	} else if stem, short := strings.CutSuffix(name, ".yml"); short {
		name = stem + ".yaml"
	}
	if slices.Contains(ConfigPlaces, name) {
		return name
	}
	return ""
}

// ConfigFiles holds texts by relative name. A place without any entry is left as it is, so a folder
// that is meant to be empty needs one, such as "models/.gitkeep". Hidden files are not read.
type ConfigFiles map[string]string

// ExportedConfig is a workspace's configuration.
type ExportedConfig struct {
	Files    ConfigFiles `json:"files"`
	Warnings []string    `json:"warnings"`
}

// ConfigRequest holds the configuration that a workspace is to have.
type ConfigRequest struct {
	Files ConfigFiles `json:"files"`
	Prune bool        `json:"prune,omitempty"` // remove what the files do not have
}

// ConfigAction is what applying does about one difference.
type ConfigAction string

// The actions.
const (
	ConfigAdd    ConfigAction = "add"
	ConfigUpdate ConfigAction = "change"
	ConfigRemove ConfigAction = "remove"
	ConfigKeep   ConfigAction = "keep" // only the workspace has it, and Prune is not set
)

// ConfigChange is one difference between the files and the workspace.
type ConfigChange struct {
	Action ConfigAction `json:"action"`
	Kind   string       `json:"kind"` // such as user, membership or model
	Name   string       `json:"name"`
	Diff   string       `json:"diff,omitempty"` // unified; only of a change, and only from DiffConfig
}

// ConfigChanges lists the differences, in the order in which things are added.
type ConfigChanges struct {
	Changes  []ConfigChange `json:"changes"`
	Warnings []string       `json:"warnings"`
}

// Count returns how many of the changes have an action.
func (c ConfigChanges) Count(action ConfigAction) (count int) {
	for _, change := range c.Changes {
		if change.Action == action {
			count++
		}
	}
	return count
}

// Summary puts the counts into words, without what is kept.
func (c ConfigChanges) Summary() string {
	return fmt.Sprintf("%d new, %d changed, %d removed", c.Count(ConfigAdd), c.Count(ConfigUpdate), c.Count(ConfigRemove))
}
