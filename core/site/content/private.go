package content

import "strings"

// Properties that tie a language copy to its original.
const (
	OriginalProp   = "cq:translationSourceId"       // the original's node id, by which the copy is found after a rename
	TranslatedProp = "cq:translationSourceRevision" // the revision whose translation was last accepted
)

// SourceDocumentProp holds the path of the Word document that a page was made of.
const SourceDocumentProp = "dam:sourceDocument"

// AssetCommentsName is the node in which AEM keeps the team's remarks on an asset.
const AssetCommentsName = "comments"

// IsPrivateNode reports whether a node of this name is for the team, and never goes public: editors'
// annotations, and AEM's lists of who may do what.
func IsPrivateNode(name string) bool {
	return name == "cq:annotations" || name == "dam:annotations" || strings.HasPrefix(name, "rep:")
}

// IsPrivatePath reports whether a path is at or below a private node. AEM keeps a page's rep:policy beside its
// jcr:content, where it is a document of its own.
func IsPrivatePath(path string) bool {
	for name := range strings.SplitSeq(path, "/") {
		if IsPrivateNode(name) {
			return true
		}
	}
	return false
}

// IsPrivateProperty reports whether a property never goes public: a login name or an import marker.
// AEM has many properties for who did something, such as cq:lastRolledoutBy and
// cq:lastReplicatedBy_preview, so they are known by their form.
func IsPrivateProperty(name string) bool {
	switch name {
	case OriginalProp, TranslatedProp, ImportedProp, UnreadableProp, SourceDocumentProp, InFileProp, "jcr:lockOwner", "cq:drivelock", "dam:extractedValues":
		return true
	}
	prefix, local, _ := strings.Cut(name, ":")
	if prefix != "jcr" && prefix != "cq" && prefix != "dam" && prefix != "sling" {
		return false
	}
	local, _, _ = strings.Cut(local, "_")
	return strings.HasSuffix(local, "By")
}
