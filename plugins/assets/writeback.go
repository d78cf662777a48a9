package assets

import (
	"context"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/plugins/assets/media"
	"github.com/wftui/wftui/plugins/assets/metadata"
	"github.com/wftui/wftui/plugins/assets/xmp"
	"github.com/wftui/wftui/plugins/internal/convert"
	"github.com/wftui/wftui/plugins/sdk"
)

// writeBack starts from the uploaded file each time, so the result depends only on the present metadata.
func writeBack(ctx context.Context, a *asset, _ sdk.NoArgs) error {
	mediaType, err := a.detect()
	if err != nil {
		return err
	}
	if !takesWriteback(mediaType) {
		a.job.Set(a.at(content.ContentName), content.InFileProp, nil) // of a picture that this file has replaced
		return nil
	}
	var written content.Binary
	held := extracted{}
	err = a.withFile(mediaType, func(file media.File) (err error) {
		written, err = a.storeWithEdits(ctx, file, held)
		return err
	})
	if err != nil {
		return err
	}
	if written == a.original {
		a.recordValuesInFile(written, held)
		return nil
	}
	a.job.Version(a.path, content.BeforeWriteback)
	a.ensureMetadata()
	if a.source == a.original {
		a.putRendition(content.NewFile(content.UploadedName, a.source, a.statedType))
	}
	resource := a.at(content.OriginalPath + "/" + content.ContentName)
	a.job.Set(resource, content.DataProp, written)
	a.job.Set(resource, content.WrittenBackProp, true)                  // which the launcher for replaced originals passes over
	a.job.Set(a.at(content.ContentName), content.WrittenBackProp, true) // which outlasts this original
	a.recordValuesInFile(written, held)
	return a.describeBytes(written)
}

func takesWriteback(mediaType media.Type) bool {
	return mediaType == media.JPEG || mediaType == media.PNG
}

// recordValuesInFile lets the publishing gate tell when an edit has yet to reach a file.
func (a *asset) recordValuesInFile(file content.Binary, held extracted) {
	maps.DeleteFunc(held, func(name string, items []string) bool {
		return len(items) == 0 || isTechnical(name) || strings.HasPrefix(name, "dam:") // the steps keep these themselves
	})
	a.job.Set(a.at(content.ContentName), content.InFileProp, content.InFile(file, held))
}

// writeBackAgain gives a new original the edits that its predecessor carried. It reads the asset as the step has left it.
func writeBackAgain(ctx context.Context, job convert.Job) error {
	a, err := openAsset(job)
	if err != nil {
		return err
	}
	if err = writeBack(ctx, a, sdk.NoArgs{}); sdk.IsPermanent(err) { // the file is still to get its renditions
		job.Comment("The edited metadata was not written into the file: " + err.Error())
		return nil
	}
	return err
}

// storeWithEdits puts the edits into the XMP, and takes the values that they replace out of the rest of the file.
// It fills held with the metadata that the stored file has.
func (a *asset) storeWithEdits(ctx context.Context, file media.File, held extracted) (stored content.Binary, err error) {
	inFile, err := metadata.Read(ctx, file)
	if err != nil {
		return a.source, badFile(err)
	}
	for name := range inFile.Props {
		held[name] = a.node.Metadata()[name].Items
	}
	edits, err := a.edits(inFile.Props)
	if err != nil || len(edits) == 0 {
		return a.source, err
	}
	a.dropOutdatedEquivalents(edits)
	outdated := slices.DeleteFunc(slices.Collect(maps.Keys(edits)), func(name string) bool { return len(inFile.Props[name].Items) == 0 })
	if len(outdated) == 0 {
		return a.storeWithXMP(file, edits, nil, held)
	}
	erase := func(to io.Writer) error { return metadata.Erase(to, file, outdated) }
	err = media.Spool(file.Type, erase, func(erased media.File) (err error) {
		stored, err = a.storeWithXMP(erased, edits, outdated, held)
		return err
	})
	return stored, err
}

// dropOutdatedEquivalents removes the properties that still say what an edit has replaced, such as a creator's name.
func (a *asset) dropOutdatedEquivalents(edits extracted) {
	for _, name := range slices.Sorted(maps.Keys(edits)) {
		for _, equivalent := range metadata.Repeating(name) {
			_, isEdited := edits[equivalent]
			if _, isThere := a.node.Metadata()[equivalent]; isThere && !isEdited {
				a.setMetadata(equivalent, nil)
				edits[equivalent] = nil
			}
		}
	}
}

// storeWithXMP is told which properties have been erased from the file.
func (a *asset) storeWithXMP(file media.File, edits extracted, erased []string, held extracted) (content.Binary, error) {
	slot, err := xmp.Find(file)
	if err != nil {
		return a.source, badFile(err)
	}
	packet, err := xmp.Parse(slot.Packet)
	if err != nil {
		return a.source, badFile(err)
	}
	var written []string
	for _, name := range slices.Sorted(maps.Keys(edits)) {
		if packet.Set(name, edits[name]) || packet.RemoveField(name) || slices.Contains(erased, name) {
			written, held[name] = append(written, name), edits[name]
		}
	}
	if len(written) == 0 {
		return a.source, nil
	}
	edited, err := slot.Replace(packet)
	if err != nil {
		return a.source, badFile(err)
	}
	a.job.Comment("Wrote " + strings.Join(written, ", "))
	return a.job.Store(edited)
}

// edits returns the properties that differ from the file's. One that was removed has no items.
func (a *asset) edits(inFile content.Properties) (extracted, error) {
	earlier, err := a.knownValues(inFile)
	current, edits := a.node.Metadata(), extracted{}
	for name := range earlier {
		if _, stays := current[name]; !stays && !isTechnical(name) {
			edits[name] = nil
		}
	}
	for name, value := range current {
		if !slices.Equal(value.Items, inFile[name].Items) && !isTechnical(name) && value.Type != content.TypeBinary {
			edits[name] = value.Items
		}
	}
	return edits, err
}

// knownValues is lastExtracted. A picture that was never processed has no such record, and gets one of the file's
// values that its metadata has, or has had, so that their removal counts.
func (a *asset) knownValues(inFile content.Properties) (extracted, error) {
	earlier, err := a.lastExtracted()
	if err != nil || earlier != nil {
		return earlier, err
	}
	record := extracted{}
	for name, value := range inFile {
		if _, stays := a.node.Metadata()[name]; stays || a.node.IsAssumedInFile(name) {
			record[name] = value.Items
		}
	}
	return record, a.setExtracted(record)
}
