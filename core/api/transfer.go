package api

// ExportFormat is how exported content is written.
type ExportFormat string

// The export formats.
const (
	ExportJSON    ExportFormat = "json" // Sling JSON, without binaries; the default
	ExportPackage ExportFormat = "zip"  // a FileVault package
)

// ExportRequest asks for a node and all its descendants.
type ExportRequest struct {
	Path     string       `json:"path"`
	Format   ExportFormat `json:"format,omitempty"`
	Revision string       `json:"revision,omitempty"` // exports a page or an asset as it was then, without the pages below
}

// OmittedFile opens the comment of an empty zip entry that stands for a file, whose SHA-256 follows in
// hexadecimal. A client can so upload only the files that ImportResult.Missing asks for. XML files other
// than .content.xml cannot be omitted, since their first bytes tell what they are.
const OmittedFile = "omitted sha256:"

// ImportRequest describes the uploaded file. A folder is uploaded as a zip of its contents, with a
// Name that ends in a slash.
type ImportRequest struct {
	Name        string `json:"name"`
	To          string `json:"to,omitempty"`
	DryRun      bool   `json:"dry_run,omitempty"`
	NoLaunchers bool   `json:"no_launchers,omitempty"`
	Replace     bool   `json:"replace,omitempty"` // the workspace's models and launchers with the package's
	NoWait      bool   `json:"no_wait,omitempty"`
	Prune       bool   `json:"prune,omitempty"` // remove what a folder of Markdown or a package no longer has
	// Overwrite replaces edits that were made in the workspace, even where the files have not changed.
	Overwrite bool `json:"overwrite,omitempty"`
	// PruneMost confirms a Prune of more than half of the pages and assets below the target.
	PruneMost bool `json:"prune_most,omitempty"`
	// ReplaceAssets replaces the assets that would be listed as Kept.
	ReplaceAssets bool `json:"replace_assets,omitempty"`
}

// ImportedFiles says how a folder of Markdown or of assets differed from the workspace. Names are relative to the folder.
type ImportedFiles struct {
	Added     []string `json:"added"`
	Changed   []string `json:"changed"`
	Removed   []string `json:"removed"`
	Gone      []string `json:"gone"` // from the folder, but kept in the workspace
	Unchanged int      `json:"unchanged"`
	LeftOut   []string `json:"left_out"` // of a site: secrets, tools' folders and the generator's output
}

// ImportedChanges says how the pages, assets and other nodes of a package or of JSON differed from the workspace, by their paths.
type ImportedChanges struct {
	Added     int      `json:"added"`
	Changed   []string `json:"changed"`
	Removed   []string `json:"removed"`
	Gone      []string `json:"gone"` // from the package, but kept in the workspace
	Unchanged int      `json:"unchanged"`
	// SomeAdded names the first of those that are added.
	SomeAdded []string `json:"some_added,omitempty"`
	// Moved has what was moved in the workspace, and is merged at its new place with all below it.
	Moved []MovedFile `json:"moved,omitempty"`
	// LeftDeleted has what was deleted in the workspace, and has not changed in AEM since.
	LeftDeleted []string `json:"left_deleted,omitempty"`
}

// ImportResult counts what was imported.
type ImportResult struct {
	Path      string           `json:"path"`
	Nodes     int              `json:"nodes"`
	Pages     int              `json:"pages"`
	Assets    int              `json:"assets"`
	Models    int              `json:"models"`
	Launchers int              `json:"launchers"`
	Workflows WorkflowReport   `json:"workflows,omitzero"`
	Files     *ImportedFiles   `json:"files,omitempty"`
	Changes   *ImportedChanges `json:"changes,omitempty"`
	// Overwritten has the paths of what loses edits that were made in the workspace. Its history keeps them.
	Overwritten []string `json:"overwritten"`
	// Edited counts the pages that keep such edits, since their files have not changed the same properties.
	Edited int `json:"edited"`
	// Missing names the omitted files that the import needs. If there are any, nothing was imported.
	Missing []string `json:"missing,omitempty"`
	// Kept has the paths of processed assets that are in the package as they were in the last import.
	// They stay as they are, and are not counted.
	Kept []string `json:"kept,omitempty"`
	// Resubmitted has the payloads that were sent back by a reviewer, and that this import returns to review.
	Resubmitted []string `json:"resubmitted,omitempty"`
	// PrunesMost, in a dry run, says how much would go if that needs confirming with PruneMost.
	PrunesMost string   `json:"prunes_most,omitempty"`
	Warnings   []string `json:"warnings"`
}
