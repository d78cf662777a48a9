package content

// An asset's layout, which is AEM's.
const (
	AssetRoot   = "/content/dam"
	ProfileRoot = "/conf/global/settings/dam/processing"

	MetadataPath   = "jcr:content/metadata"
	RenditionsPath = "jcr:content/renditions"
	OriginalPath   = RenditionsPath + "/" + OriginalName

	OriginalName  = "original"
	UploadedName  = "uploaded" // keeps an original as it was before metadata was written into it
	DerivedPrefix = "cq5dam."  // starts the name of each standard rendition
	ThumbnailName = DerivedPrefix + "thumbnail.319.319.png"
	TextName      = DerivedPrefix + "text.txt"

	// Properties of a rendition's jcr:content.
	SourceProp      = "dam:sourceHash"  // of the bytes that it was made from
	TextProp        = "dam:text"        // the searchable text; a search reads properties, and not bytes
	WrittenBackProp = "dam:writtenBack" // the original is the uploaded file with other metadata
)

// The labels that an asset gets whenever its original is replaced. Nobody has asked for them, so unlike
// other labels they do not keep a revision from being thinned out.
const (
	BeforeNewOriginal = "Before a new original"
	BeforeWriteback   = "Before XMP writeback"
)

// Metadata returns the properties of an asset's metadata, or nil if it lacks that node.
func (n *Node) Metadata() Properties {
	if node := n.Find(MetadataPath); node != nil {
		return node.Props
	}
	return nil
}

// Rendition returns an asset's rendition of that name, or nil.
func (n *Node) Rendition(name string) *Node { return n.Find(RenditionsPath).Child(name) }

// IsWrittenBack reports whether metadata has been written into an asset's original.
func (n *Node) IsWrittenBack() bool {
	original := n.Rendition(OriginalName)
	return original != nil && original.Body().Props[WrittenBackProp].Text() == "true"
}

// Source returns an asset's original as it was uploaded.
func (n *Node) Source() Binary {
	if uploaded := n.Rendition(UploadedName); uploaded != nil && n.IsWrittenBack() {
		n = uploaded
	}
	bytes, _, _ := n.File()
	return bytes
}

// FreshRendition is Rendition for one that was made from the asset's present original.
func (n *Node) FreshRendition(name string) *Node {
	rendition := n.Rendition(name)
	if rendition == nil || rendition.Body().Props[SourceProp].Text() != n.Source().Hash {
		return nil
	}
	return rendition
}
