package assets

import (
	"bytes"
	"context"
	"crypto/sha1"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/plugins/assets/media"
	"github.com/wftui/wftui/plugins/assets/metadata"
	"github.com/wftui/wftui/plugins/sdk"
)

// extractedProp, on jcr:content, holds the metadata that was last read from the file. Whatever differs
// from it is a person's edit. It is a binary, so that a search does not find what they removed.
const extractedProp = "dam:extractedValues"

// extracted is the items of each property.
type extracted map[string][]string

func extractMetadata(ctx context.Context, a *asset, _ sdk.NoArgs) error {
	mediaType, err := a.detect()
	if err != nil {
		return err
	}
	found := &metadata.Found{}
	if mediaType.IsPicture() || mediaType == media.PDF || mediaType == media.DOCX || mediaType == media.PPTX {
		err := a.withFile(mediaType, func(file media.File) (err error) {
			found, err = metadata.Read(ctx, file)
			return badFile(err)
		})
		if err != nil {
			return err
		}
	}
	if flaws := errors.Join(found.Flaws...); flaws != nil {
		a.job.Comment("Some metadata was left out: " + flaws.Error())
	}
	a.ensureMetadata()
	if !a.node.IsWrittenBack() {
		a.removeRendition(content.UploadedName)
	}
	binding, err := a.merge(found.Props)
	if err != nil {
		return err
	}
	a.setMetadata("dc:format", string(mediaType))
	if takesWriteback(mediaType) && !a.node.KnowsValuesInFile() && !a.node.HasLostWriteback() {
		a.recordValuesInFile(a.original, binding)
	}
	if err := a.describeBytes(a.original); err != nil || !a.node.HasLostWriteback() {
		return err
	}
	return writeBackAgain(ctx, a.job)
}

func (a *asset) ensureMetadata() {
	if a.node.Find(content.MetadataPath) == nil {
		a.job.Add(a.at(content.MetadataPath), content.UnstructuredType)
	}
}

func (a *asset) setMetadata(name string, value any) {
	a.job.Set(a.at(content.MetadataPath), name, value)
}

// merge brings the metadata up to date, apart from what a person has set, changed or removed. It returns
// the found values that the file may hold only while the metadata has them too.
func (a *asset) merge(found content.Properties) (binding extracted, err error) {
	earlier, err := a.lastExtracted()
	if err != nil {
		return nil, err
	}
	current, record, binding := a.node.Metadata(), extracted{}, extracted{}
	isUnedited := func(name string) bool { return slices.Equal(current[name].Items, earlier[name]) }
	for name, items := range earlier {
		if _, stays := found[name]; !stays && isUnedited(name) {
			a.setMetadata(name, nil)
		} else {
			record[name] = items // so that the edit is still known when a later original has the property
		}
	}
	for name, value := range found {
		if record[name] = value.Items; isUnedited(name) || isTechnical(name) {
			a.setMetadata(name, value)
		}
		if isUnedited(name) || slices.Equal(current[name].Items, value.Items) || isWording(name, value) {
			binding[name] = value.Items
		}
	}
	a.job.Set(a.at(content.ContentName), content.SourceProp, a.source.Hash)
	return binding, a.setExtracted(record)
}

func (a *asset) setExtracted(record extracted) error {
	encoded, err := json.Marshal(record)
	if err != nil {
		return err
	}
	binary, err := a.job.Store(bytes.NewReader(encoded))
	a.job.Set(a.at(content.ContentName), extractedProp, binary)
	return err
}

// isWording reports whether another value in the metadata can only be a person's. AEM spells dates, numbers
// and a camera's settings in ways of its own.
func isWording(name string, value content.Value) bool {
	return value.Type == content.TypeString && !strings.HasPrefix(name, "exif:") && !strings.HasPrefix(name, "tiff:")
}

// isTechnical reports whether a property states a fact about the bytes, which no edit can change.
func isTechnical(name string) bool {
	return slices.Contains([]string{"dc:format", "tiff:ImageWidth", "tiff:ImageLength", "tiff:Orientation", "dam:numPages"}, name)
}

func (a *asset) lastExtracted() (earlier extracted, err error) {
	binary, recorded := a.node.Body().Props[extractedProp].Binary()
	if !recorded {
		return nil, nil
	}
	stream, err := a.job.Open(binary)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	err = json.NewDecoder(stream).Decode(&earlier)
	return earlier, err
}

// describeBytes sets the size and the checksum by which AEM's users find duplicates.
func (a *asset) describeBytes(original content.Binary) error {
	stream, err := a.job.Open(original)
	if err != nil {
		return err
	}
	defer stream.Close()
	hash := sha1.New()
	_, err = io.Copy(hash, stream)
	a.setMetadata("dam:size", original.Size)
	a.setMetadata("dam:sha1", hex.EncodeToString(hash.Sum(nil)))
	return err
}
