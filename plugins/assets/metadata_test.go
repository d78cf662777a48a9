package assets_test

import (
	"bytes"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/fixtures/need"
)

func TestAPersonsEditsOutliveProcessingAndANewOriginal(t *testing.T) {
	l := newLibrary(t)
	first := asJPEG(flag(40, 20, blue), xmpWith("Ferry", "Company"))
	l.add("a.jpg", first)
	l.wantMetadata("a.jpg", map[string]string{"dc:title": "Ferry", "photoshop:City": "Northquay", "tiff:ImageWidth": "40"})
	if got := l.node(dam + "a.jpg" + metadata).Type; got != "nt:unstructured" {
		t.Errorf("the file set the node's type to %s", got)
	}
	l.set(dam+"a.jpg"+metadata, map[string]any{"dc:title": "Edited", "photoshop:City": nil})

	before, instances := l.node(dam+"a.jpg").Revision, len(l.instances())
	l.add("a.jpg", first)
	if len(l.instances()) != instances {
		t.Error("importing the same file started a workflow")
	}
	l.Start(l.Admin, "dam/update_asset", dam+"a.jpg")
	l.wantMetadata("a.jpg", map[string]string{"dc:title": "Edited", "photoshop:City": "", "dc:rights": "Company"})
	if l.node(dam+"a.jpg").Revision != before {
		t.Error("importing and processing the same file changed the asset")
	}

	second := asJPEG(flag(80, 20, blue), xmpWith("Other", "Agency"))
	l.add("a.jpg", second)
	l.wantMetadata("a.jpg", map[string]string{"dc:title": "Edited", "photoshop:City": "", "dc:rights": "Agency", "tiff:ImageWidth": "80"})
	if width := l.picture("a.jpg" + renditions + web).Bounds().Dx(); width != 80 || !bytes.Equal(l.read("a.jpg"+renditions+"uploaded"), second) {
		t.Errorf("the original was not replaced, or its rendition is %d pixels wide", width)
	}
	l.add("download.jpg", l.read("a.jpg"))
	l.wantMetadata("download.jpg", map[string]string{"dc:title": "Edited", "photoshop:City": "", "dc:rights": "Agency", "tiff:ImageWidth": "80"})
	instances = len(l.instances())
	if l.add("a.jpg", second); len(l.instances()) != instances {
		t.Error("importing the replacement again started a workflow")
	}
}

func TestADamagedReplacementKeepsOnlyAPersonsEdits(t *testing.T) {
	l := newLibrary(t)
	sound := asJPEG(flag(40, 20, blue), xmpWith("Ferry", "Company"))
	l.add("a.jpg", sound)
	l.set(dam+"a.jpg"+metadata, map[string]any{"dc:title": "Edited", "photoshop:City": nil})
	l.upload("a.jpg", []byte("not a picture"))
	l.wantMetadata("a.jpg", map[string]string{"dc:title": "Edited", "dc:rights": "", "tiff:ImageWidth": "", "dam:sha1": ""})
	if left := l.node(dam + "a.jpg" + renditions).Children; slices.Contains(left, web) || l.failure("a.jpg") == "" {
		t.Errorf("the renditions are %q, and the failure is %q", left, l.failure("a.jpg"))
	}
	l.upload("a.jpg", sound)
	l.wantMetadata("a.jpg", map[string]string{"dc:title": "Edited", "photoshop:City": "", "dc:rights": "Company", "tiff:ImageWidth": "40"})

	l.add("b.pdf", asPDF("Fares", "Adults pay nineteen"))
	l.upload("b.pdf", []byte("%PDF-1.4\n"))
	l.wantChildren(dam+"b.pdf", "jcr:content")
	l.wantFound("adults")
}

func TestWritebackChangesOnlyXMPAndDoesNotLoop(t *testing.T) {
	const title = "Fähre <&> \"夜\""
	l, dir, picture := newLibrary(t), t.TempDir(), flag(40, 20, blue)
	for name, uploaded := range map[string][]byte{
		"bare.jpg": asJPEG(picture, exifOrientation(6)), "rich.jpg": asJPEG(picture, xmpWith("Ferry", "Company")), "bare.png": asPNG(picture),
	} {
		l.add(name, uploaded)
		instances := len(l.instances())
		l.set(dam+name+metadata, map[string]any{"dc:title": "Draft", "dc:rights": nil})
		l.set(dam+name+metadata, map[string]any{"dc:title": title, "dc:subject": []string{"sea", "boat"}, "team:note": "private"})
		if got := len(l.instances()) - instances; got != 2 || l.failure(name) != "" {
			t.Errorf("%s: two edits started %d workflows; failure %q", name, got, l.failure(name))
		}
		written := l.read(name)
		if !bytes.HasSuffix(written, uploaded[len(uploaded)-60:]) || !bytes.Equal(l.read(name+renditions+"uploaded"), uploaded) {
			t.Errorf("%s: the pixels or the uploaded file have changed", name)
		}
		l.add("copy-"+name, written)
		l.wantMetadata("copy-"+name, map[string]string{"dc:title": title, "dc:subject": `["sea","boat"]`, "dc:rights": "", "team:note": ""})
		l.Must(os.WriteFile(filepath.Join(dir, name), written, 0o600))
	}
	for _, tags := range exiftool(t, "-Title", "-Title-de", "-Subject", "-City", "-Warning", dir) {
		keptTheRest := tags["Title-de"].String() == "Fähre" && tags["City"].String() == "Northquay"
		if tags["Title"].String() != title || !strings.Contains(tags["Subject"].String(), "boat") || !tags["Warning"].IsNull() ||
			keptTheRest != strings.HasSuffix(tags["SourceFile"].String(), "rich.jpg") {
			t.Errorf("exiftool reads %s", tags)
		}
	}
}

func TestWritebackThatDoesNotFitLeavesTheOriginal(t *testing.T) {
	l, uploaded := newLibrary(t), asJPEG(flag(8, 8, blue))
	l.add("a.jpg", uploaded)
	l.set(dam+"a.jpg"+metadata, map[string]any{"dc:description": strings.Repeat("long ", 14_000)})
	if got := l.failure("a.jpg"); !strings.Contains(got, "room for less than 64") || !bytes.Equal(l.read("a.jpg"), uploaded) {
		t.Errorf("the failure is %q", got)
	}
}

func TestARemovedOrChangedValueLeavesTheWholeFile(t *testing.T) {
	need.Program(t, "exiftool")
	l, dir, picture := newLibrary(t), t.TempDir(), flag(40, 20, blue)
	for name, bare := range map[string][]byte{"II.jpg": asJPEG(picture), "MM.jpg": asJPEG(picture), "MM.png": asPNG(picture)} {
		path := filepath.Join(dir, name)
		l.Must(os.WriteFile(path, bare, 0o600))
		tags := []string{
			"-overwrite_original", "-ExifByteOrder=" + name[:2], "-EXIF:Artist=PRIVATE", "-EXIF:XPAuthor=PRIVATE", "-EXIF:SerialNumber=PRIVATE", "-EXIF:Model=Kept",
			"-EXIF:ISO=200", "-EXIF:Orientation#=6", "-XMP:CreatorWorkEmail=PRIVATE", "-XMP:CreatorCity=Kept", "-XMP:Title=Kept", "-XMP:Title-de=PRIVATE",
			"-IPTC:By-line=PRIVATE", "-IPTC:Keywords=PRIVATE", "-IPTC:Keywords=sea", "-IPTC:City=PRIVATE", "-IPTC:Credit=Kept", "-IPTCDigest=new", "-PNG:Author=PRIVATE",
		}
		if said, err := exec.CommandContext(t.Context(), "exiftool", append(tags, path)...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, said)
		}
		uploaded, err := os.ReadFile(path)
		l.Must(err)
		l.add(name, uploaded)
		l.set(dam+name+metadata, map[string]any{
			"dc:creator": nil, "exif:SerialNumber": nil, "photoshop:City": nil, "dc:subject": []string{"sea"},
			"Iptc4xmpCore:CreatorContactInfo.CiEmailWork": nil, "dc:title.de": nil,
		})
		l.wantMetadata(name, map[string]string{"tiff:Artist": "", "tiff:XPAuthor": "", "tiff:Model": "Kept"})
		written := l.read(name)
		l.Must(os.WriteFile(path, written, 0o600))
		read := exiftool(t, "-a", "-G1", path)[0]
		if all := fmt.Sprintf("%s", read); strings.Contains(all+string(written), "PRIVATE") || strings.Contains(all, "Warning") || l.failure(name) != "" {
			t.Errorf("%s: exiftool reads %s; failure %q", name, all, l.failure(name))
		}
		kept := map[string]string{"IFD0:Model": "Kept", "IFD0:Orientation": "6", "ExifIFD:ISO": "200", "XMP-iptcCore:CreatorCity": "Kept", "XMP-dc:Title": "Kept", "XMP-dc:Subject": "sea"}
		if strings.HasSuffix(name, ".jpg") {
			kept["IPTC:Credit"] = "Kept"
		}
		for tag, want := range kept {
			if read[tag].String() != want {
				t.Errorf("%s: %s is %q, want %q", name, tag, read[tag], want)
			}
		}
		wantColour(t, name, l.picture(name), image.Point{}, red)
	}
}

func TestAStepsEditIsWrittenBack(t *testing.T) {
	l := newLibrary(t)
	l.add("a.jpg", asJPEG(flag(40, 20, blue), xmpWith("Ferry", "Company")))
	l.Start(l.Admin, l.Sync(`{id: scrub, steps: [{process: set, args: {"metadata/dc:rights": null}}]}`), dam+"a.jpg")
	if bytes.Contains(l.read("a.jpg"), []byte("Company")) {
		t.Error("the file still has the removed value")
	}
}

func TestNoPictureGoesLiveBeforeItsEditsAreInTheFile(t *testing.T) {
	const (
		scrub    = `{process: set, args: {"metadata/dc:rights": null}}`
		activate = `{process: activate, retry: {attempts: 1}}`
	)
	for steps, wantLive := range map[string]bool{
		scrub + `, {process: dam-writeback}`: true,
		`{process: set, args: {"metadata/dc:title": null}}, ` + scrub + `, {process: dam-writeback}, {process: dam-metadata}`: true,
		`{process: dam-writeback}, ` + scrub:                                               false,
		`{process: dam-writeback}, ` + scrub + `, {process: dam-metadata}`:                 false,
		`{process: dam-writeback}, {process: replace, args: {find: Company, with: Other}}`: false,
	} {
		l := newLibrary(t)
		l.add("a.jpg", asJPEG(flag(40, 20, blue), xmpWith("Ferry", "Company")))
		instance := l.Start(l.Admin, l.Sync(`{id: m, steps: [{process: set, args: {"metadata/dam:status": approved}}, `+steps+`, `+activate+`]}`), dam+"a.jpg")
		published, _ := os.ReadFile(filepath.Join(l.PublishDir, dam, "a.jpg"))
		if (len(published) > 0) != wantLive || bytes.Contains(published, []byte(">Company<")) {
			t.Errorf("%s publishes %d bytes, and gives %+v", steps, len(published), instance.Failure)
		}
	}
}

func TestAPictureThatAwaitsWritebackGoesLiveByNoWay(t *testing.T) {
	l := newLibrary(t)
	l.add("a.jpg", asJPEG(flag(40, 20, blue), xmpWith("Ferry", "Company")))
	l.create("/content/site", map[string]any{"image": dam + "a.jpg"})
	l.Start(l.Admin, l.Sync(`{id: scrub, steps: [{process: dam-writeback}, {process: set, args: {"metadata/dc:rights": null}}]}`), dam+"a.jpg")
	publish := l.Sync(`{id: publish, steps: [{process: activate, args: {assets: true}, retry: {attempts: 1}}]}`)
	published := func() []byte {
		file, _ := os.ReadFile(filepath.Join(l.PublishDir, dam, "a.jpg"))
		return file
	}

	if along := l.Start(l.Admin, publish, "/content/site"); along.Failure == nil || !strings.Contains(along.Failure.Message, "start dam-xmp-writeback") {
		t.Errorf("taking the picture along gives %+v", along.Failure)
	}
	servicetest.Call(l.Workspace, l.Admin, api.CreateRelease, api.ReleaseMembers{Name: "r", Paths: []string{dam + "a.jpg"}})
	submitted := servicetest.Call(l.Workspace, l.Admin, api.SubmitRelease, api.SubmitReleaseRequest{Name: "r", Model: publish})
	if submitted.Request.Failure == nil {
		t.Errorf("the release gives %+v", submitted)
	}
	if file := published(); file != nil {
		t.Fatal("the picture is live")
	}

	servicetest.Call(l.Workspace, l.Admin, api.CancelRelease, api.ReleaseRequest{Name: "r"})
	l.Start(l.Admin, "dam-xmp-writeback", dam+"a.jpg")
	l.Start(l.Admin, publish, "/content/site")
	if file := published(); file == nil || bytes.Contains(file, []byte(">Company<")) {
		t.Errorf("after the writeback, %d bytes are live", len(file))
	}
}

func TestAValueLeavesTheFileHoweverItLeftTheMetadata(t *testing.T) {
	uploaded := asJPEG(flag(40, 20, blue), xmpWith("Ferry", "Company"))
	unprocessed := func(l library, properties map[string]any) {
		_, err := api.Import.Upload(t.Context(), l.Admin, api.ImportRequest{Name: "a.jpg", To: dam + "a.jpg", NoLaunchers: true}, bytes.NewReader(uploaded))
		l.Must(err)
		l.set(dam+"a.jpg"+metadata, properties)
	}
	for how, edit := range map[string]func(library){
		"with its node": func(l library) {
			l.add("a.jpg", uploaded)
			servicetest.Call(l.Workspace, l.Admin, api.RemoveNode, api.RemoveRequest{Path: dam + "a.jpg" + metadata})
		},
		"from a file with two packets": func(l library) {
			l.add("a.jpg", asJPEG(flag(40, 20, blue), xmpWith("Ferry", "Company"), xmpWith("Boat", "Company")))
			l.set(dam+"a.jpg"+metadata, map[string]any{"dc:rights": nil})
		},
		"with the format": func(l library) {
			l.add("a.jpg", uploaded)
			l.set(dam+"a.jpg"+metadata, map[string]any{"dc:rights": nil, "dc:format": nil})
		},
		"before processing": func(l library) {
			unprocessed(l, map[string]any{"dc:rights": "Other"})
			l.Start(l.Admin, "dam/update_asset", dam+"a.jpg")
		},
		"of an upload without processing": func(l library) { unprocessed(l, map[string]any{"dc:rights": "Other"}) },
		"with its node, without processing": func(l library) {
			unprocessed(l, map[string]any{"dc:rights": "Company"})
			servicetest.Call(l.Workspace, l.Admin, api.RemoveNode, api.RemoveRequest{Path: dam + "a.jpg" + metadata})
		},
		"without processing": func(l library) {
			unprocessed(l, map[string]any{"dc:rights": "Company", "dc:format": "image/jpeg"})
			l.set(dam+"a.jpg"+metadata, map[string]any{"dc:rights": nil})
			l.Start(l.Admin, "dam/update_asset", dam+"a.jpg")
			l.wantMetadata("a.jpg", map[string]string{"dc:rights": ""})
		},
	} {
		l := newLibrary(t)
		edit(l)
		l.Start(l.Admin, l.Sync(`{id: publish, steps: [{process: activate, retry: {attempts: 1}}]}`), dam+"a.jpg")
		if published, _ := os.ReadFile(filepath.Join(l.PublishDir, dam, "a.jpg")); len(published) == 0 || bytes.Contains(published, []byte(">Company<")) {
			t.Errorf("%s: %d bytes are live, and the failure is %q", how, len(published), l.failure("a.jpg"))
		}
	}
}

func TestABulkEditOfAnUnprocessedPictureCanBeUndone(t *testing.T) {
	l := newLibrary(t)
	upload := bytes.NewReader(asJPEG(flag(40, 20, blue), xmpWith("Ferry", "Company")))
	_, err := api.Import.Upload(t.Context(), l.Admin, api.ImportRequest{Name: "a.jpg", To: dam + "a.jpg", NoLaunchers: true}, upload)
	l.Must(err)
	l.Sync(`{id: m, steps: [{process: set, args: {"metadata/dc:rights": Other}}]}`)
	run := servicetest.Call(l.Workspace, l.Admin, api.StartRun, api.StartRunRequest{RunPlan: api.RunPlan{Model: "m"}, Paths: []string{dam + "a.jpg"}})
	undone := servicetest.Call(l.Workspace, l.Admin, api.UndoRun, api.UndoRequest{ID: run.ID})
	if undone.Undone != 1 || bytes.Contains(l.read("a.jpg"), []byte(">Other<")) {
		t.Errorf("the undo gives %+v", undone)
	}
}
