package assets_test

import (
	"bytes"
	"encoding/json"
	"image"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/service/servicetest"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/fixtures/need"
	"github.com/wftui/wftui/plugins/assets"
	"github.com/wftui/wftui/plugins/builtin"
	"github.com/wftui/wftui/plugins/example"
	"github.com/wftui/wftui/plugins/inprocess"
)

const (
	dam        = "/content/dam/site/"
	metadata   = "/jcr:content/metadata"
	renditions = "/jcr:content/renditions/"
	web        = "cq5dam.web.1280.1280.jpeg"
	thumbnail  = "cq5dam.thumbnail.319.319.png"
)

// library is a workspace with the built-in models and launchers. Its assets are named below dam.
type library struct{ *servicetest.Workspace }

func newLibrary(t *testing.T) library {
	handlers := inprocess.Handlers(append(assets.Parts(), example.Watermark)...)
	handlers = append(handlers, builtin.CallSteps(func(_ step.Kind, name string) (step.Handler, bool) {
		if i := slices.IndexFunc(handlers, func(h step.Handler) bool { return h.Info().Name == name }); i >= 0 {
			return handlers[i], true
		}
		return nil, false
	}))
	return library{servicetest.NewWith(t, servicetest.Options{Handlers: handlers})}
}

func (l library) upload(name string, file []byte) {
	l.T.Helper()
	_, err := api.Import.Upload(l.T.Context(), l.Admin, api.ImportRequest{Name: name, To: dam + name}, bytes.NewReader(file))
	l.Must(err)
}

// add is upload for a file whose processing must succeed.
func (l library) add(name string, file []byte) {
	l.T.Helper()
	l.upload(name, file)
	if failure := l.failure(name); failure != "" {
		l.T.Fatalf("%s: %s", name, failure)
	}
}

func (l library) instances() []api.Instance {
	return servicetest.Call(l.Workspace, l.Admin, api.ListInstances, api.ListInstancesRequest{}).Items
}

func (l library) failure(name string) string {
	for _, instance := range l.instances() {
		if instance.Payload == dam+name && instance.Failure != nil {
			return instance.Failure.Message
		}
	}
	return ""
}

func (l library) node(path string) api.Node {
	l.T.Helper()
	return servicetest.Call(l.Workspace, l.Admin, api.GetNode, api.NodeRequest{Path: path})
}

func (l library) set(path string, properties map[string]any) {
	l.T.Helper()
	servicetest.Call(l.Workspace, l.Admin, api.SetProperties, api.SetRequest{Path: path, Properties: l.encode(properties)})
}

func (l library) create(path string, properties map[string]any) {
	l.T.Helper()
	servicetest.Call(l.Workspace, l.Admin, api.AddNode, api.AddRequest{Path: path, Properties: l.encode(properties)})
}

func (l library) encode(properties map[string]any) (encoded data.Map) {
	source, err := json.Marshal(properties)
	l.Must(err)
	l.Must(json.Unmarshal(source, &encoded))
	return encoded
}

func (l library) read(name string) []byte {
	l.T.Helper()
	var file bytes.Buffer
	l.Must(api.ReadFile.Download(l.T.Context(), l.Admin, api.NodeRequest{Path: dam + name}, &file))
	return file.Bytes()
}

func (l library) picture(name string) image.Image {
	l.T.Helper()
	decoded, _, err := image.Decode(bytes.NewReader(l.read(name)))
	l.Must(err)
	return decoded
}

func (l library) wantMetadata(name string, want map[string]string) {
	l.T.Helper()
	got := l.node(dam + name + metadata).Properties
	for property, value := range want {
		if got[property].String() != value {
			l.T.Errorf("%s: %s is %q, want %q", name, property, got[property].String(), value)
		}
	}
}

func (l library) wantChildren(path string, want ...string) {
	l.T.Helper()
	if got := l.node(path).Children; !slices.Equal(got, want) {
		l.T.Errorf("%s has %q, want %q", path, got, want)
	}
}

func (l library) wantFound(search string, names ...string) {
	l.T.Helper()
	for _, statement := range []string{"type=dam:Asset\nfulltext=" + search, "SELECT * FROM [dam:Asset] AS a WHERE CONTAINS(a.*, '" + search + "')"} {
		var got []string
		for _, path := range servicetest.Call(l.Workspace, l.Admin, api.FindNodes, api.FindRequest{Query: api.Query{Statement: statement}, Limit: 100}).Paths {
			got = append(got, strings.TrimPrefix(path, dam))
		}
		if !slices.Equal(got, names) {
			l.T.Errorf("%q finds %q, want %q", statement, got, names)
		}
	}
}

// exiftool returns the tags of each file, with numbers as they are stored.
func exiftool(t *testing.T, args ...string) (tags []data.Map) {
	t.Helper()
	need.Program(t, "exiftool")
	output, err := exec.CommandContext(t.Context(), "exiftool", append([]string{"-json", "-n"}, args...)...).Output()
	if err == nil {
		err = json.Unmarshal(output, &tags)
	}
	if err != nil {
		t.Fatalf("exiftool %q: %v\n%s", args, err, output)
	}
	return tags
}
