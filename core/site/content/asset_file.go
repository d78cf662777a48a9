package content

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// InFileProp is on a picture's jcr:content, and says which values of its metadata are also inside its original.
// It holds the original's hash and then a fingerprint of each value, so that a search finds none of them.
const InFileProp = "dam:valuesInFile"

const (
	inFileSeparator   = "x"
	fingerprintLength = 8
)

// InFile returns the InFileProp for an original that holds some properties, each with its items.
func InFile(original Binary, held map[string][]string) string {
	record := []string{original.Hash, inFileSeparator}
	for _, name := range slices.Sorted(maps.Keys(held)) {
		record = append(record, fingerprint(name, held[name]))
	}
	return strings.Join(record, "")
}

func fingerprint(name string, items []string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q%q", name, items)))[:fingerprintLength]
}

// valuesInFile returns the fingerprints of an asset's InFileProp, and whether that is about its present original.
func (n *Node) valuesInFile() (fingerprints string, known bool) {
	original, _, _ := n.File()
	return strings.CutPrefix(n.Body().Props[InFileProp].Text(), original.Hash+inFileSeparator)
}

// KnowsValuesInFile reports whether an asset's InFileProp is about its present original.
func (n *Node) KnowsValuesInFile() bool {
	_, known := n.valuesInFile()
	return known
}

// HasLostWriteback reports whether an asset's original held edits, and has been replaced.
func (n *Node) HasLostWriteback() bool {
	return n.Body().Props[WrittenBackProp].Text() == "true" && !n.IsWrittenBack()
}

// AwaitsWriteback reports whether a picture's original holds a value that has been changed in its metadata, or
// removed from it. A replacement that is still to get its predecessor's edits is taken to hold one.
func (n *Node) AwaitsWriteback() bool {
	fingerprints, known := n.valuesInFile()
	if !known {
		return fingerprints != "" && n.HasLostWriteback()
	}
	present := map[string]bool{}
	for name, value := range n.Metadata() {
		present[fingerprint(name, value.Items)] = true
	}
	for held := range slices.Chunk([]byte(fingerprints), fingerprintLength) {
		if !present[string(held)] {
			return true
		}
	}
	return false
}

// embeddable matches the properties that a picture's file can hold too.
var embeddable = regexp.MustCompile(`^(?:dc|tiff|exif|aux|photoshop|xmp\w*|Iptc\w*):`)

// AssumedInFile returns the InFileProp for a picture whose metadata is edited before any step has said what its
// file holds, or "" for any other edit. It names what the metadata had, and matches no values, so a writeback is awaited.
func AssumedInFile(before, after *Node) string {
	original, mediaType, _ := before.File()
	if mediaType != "image/jpeg" && mediaType != "image/png" || before.KnowsValuesInFile() {
		return ""
	}
	if source := before.Body().Props[SourceProp].Text(); source != "" && source != before.Source().Hash {
		return "" // it has been replaced, and the steps are clearing up
	}
	was, is := before.Metadata(), after.Metadata()
	differs := func(name string) bool {
		return name != "dc:format" && embeddable.MatchString(name) && !slices.Equal(was[name].Items, is[name].Items)
	}
	if !slices.ContainsFunc(slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(is)), differs) {
		return ""
	}
	names := map[string][]string{"": nil} // so that it is never empty
	for name := range was {
		names[name] = nil
	}
	return InFile(original, names)
}

// IsAssumedInFile reports whether an asset's InFileProp is from AssumedInFile, and names a property.
func (n *Node) IsAssumedInFile(name string) bool {
	fingerprints, known := n.valuesInFile()
	return known && strings.Contains(fingerprints, fingerprint(name, nil))
}
