package query

import (
	"slices"

	"github.com/wftui/wftui/core/site/content"
)

const (
	baseType   = "nt:base"
	mixinsProp = "jcr:mixinTypes"
)

// directSubtypes is the inheritance among the node types and mixins of JCR, Sling and AEM that
// queries rely on. Any other type stands for itself alone.
var directSubtypes = map[string][]string{
	"nt:hierarchyNode": {
		"nt:folder", content.FileType, "nt:linkedFile", content.PageType, content.AssetType, "cq:Template", "cq:Tag", "sling:OsgiConfig",
	},
	"nt:folder":              {content.FolderType, "cq:Component"},
	content.FolderType:       {"sling:OrderedFolder", "cq:ClientLibraryFolder"},
	content.UnstructuredType: {content.PageContentType, content.AssetContentType, "cq:Widget", "cq:WidgetCollection", "sling:OsgiConfig"},
	"cq:Widget":              {"cq:Dialog", "cq:Panel", "cq:TabPanel"},
	"rep:Authorizable":       {"rep:User", "rep:Group"},
	"rep:User":               {"rep:SystemUser"},
	"rep:ACE":                {"rep:GrantACE", "rep:DenyACE"},
	"mix:created":            {"nt:hierarchyNode", content.PageContentType},
	"mix:title":              {content.PageContentType, "cq:Tag", "cq:Component", "cq:Template"},
	"mix:mimeType":           {content.ResourceType, "oak:Resource"},
	"mix:lastModified":       {content.ResourceType, "oak:Resource"},
	"mix:referenceable":      {"mix:versionable", content.ResourceType},
	"cq:Taggable":            {"cq:OwnerTaggable"},
	"cq:OwnerTaggable":       {content.PageContentType},
	"cq:ReplicationStatus":   {content.PageContentType},
	"sling:Resource":         {content.PageContentType},
	"sling:VanityPath":       {content.PageContentType},
}

// subtypes returns a type and all that inherit from it.
func subtypes(name string) []string {
	all := []string{name}
	for _, subtype := range directSubtypes[name] {
		all = append(all, subtypes(subtype)...)
	}
	return all
}

func inherits(name, supertype string) bool {
	return name == supertype || slices.ContainsFunc(directSubtypes[supertype], func(subtype string) bool { return inherits(name, subtype) })
}

// IsOfType reports whether a node has a type or mixin, or one that inherits from it.
func IsOfType(n *content.Node, name string) bool {
	return name == baseType || inherits(n.Type, name) ||
		slices.ContainsFunc(n.Props[mixinsProp].Items, func(mixin string) bool { return inherits(mixin, name) })
}
