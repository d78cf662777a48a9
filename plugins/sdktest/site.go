// Package sdktest runs a plugin's parts in tests: on content in memory, through the same encoding as
// in production, and with no server.
//
//	site := sdktest.New(t)
//	site.AddPage("/content/news", sdktest.Values{"jcr:title": "News"})
//	site.MustRun(autoTag, sdktest.Call{Payload: "/content/news", Args: "acme:"})
//	tags := site.Props("/content/news")["cq:tags"].Items
package sdktest

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/step"
	"github.com/wftui/wftui/plugins/inprocess"
	"github.com/wftui/wftui/plugins/internal/convert"
	"github.com/wftui/wftui/plugins/internal/sandbox"
	"github.com/wftui/wftui/plugins/sdk"
)

// Values are properties or variables by name, in the forms that Job.SetProp and Job.SetVar take.
type Values map[string]any

// Site is a content tree for one test. Its methods fail the test when they cannot do their job.
type Site struct {
	// Settings is what Job.Setting reads.
	Settings map[string]string

	t       reporter
	sandbox *sandbox.Sandbox
}

// New returns an empty site.
func New(t testing.TB) *Site {
	return &Site{Settings: map[string]string{}, t: t, sandbox: sandbox.New()}
}

// NewExample is New for an Example function, which has no test to fail. The site panics instead.
func NewExample() *Site {
	return &Site{Settings: map[string]string{}, t: example{}, sandbox: sandbox.New()}
}

// reporter is what a Site needs of testing.TB.
type reporter interface {
	Helper()
	Fatalf(format string, args ...any)
	Context() context.Context
}

type example struct{}

func (example) Helper()                           {}
func (example) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }
func (example) Context() context.Context          { return context.Background() }

func (s *Site) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatalf("%v", err)
	}
}

// AddPage adds a page whose jcr:content has these properties.
func (s *Site) AddPage(path string, props Values) {
	s.t.Helper()
	s.AddNode(path, content.PageType, nil)
	s.AddNode(content.Join(path, content.ContentName), content.PageContentType, props)
}

// AddAsset adds an asset with its original.
func (s *Site) AddAsset(path, mediaType string, original io.Reader) {
	s.t.Helper()
	s.AddNode(path, content.AssetType, nil)
	s.AddNode(content.Join(path, content.ContentName), content.AssetContentType, nil)
	s.AddFile(content.Join(path, content.OriginalPath), mediaType, original)
}

// AddFile adds a file node.
func (s *Site) AddFile(path, mediaType string, bytes io.Reader) {
	s.t.Helper()
	s.edit(func(job *sdk.Job) error { return job.WriteFile(path, mediaType, bytes) })
}

// AddNode adds a node of any type, with any missing ancestors.
func (s *Site) AddNode(path, nodeType string, props Values) {
	s.t.Helper()
	s.edit(func(job *sdk.Job) error {
		job.Add(path, nodeType)
		for name, value := range props {
			job.Set(path, name, value)
		}
		return nil
	})
}

func (s *Site) edit(change func(*sdk.Job) error) {
	s.t.Helper()
	setup := sdk.Step("setup", "", func(_ context.Context, job *sdk.Job, _ sdk.NoArgs) error { return change(job) })
	_, err := s.sandbox.Run(s.t.Context(), inprocess.Handler(setup).Run, new(step.Call))
	s.must(err)
}

// Node returns the node at path with all its descendants, or nil.
func (s *Site) Node(path string) *sdk.Node {
	s.t.Helper()
	return s.read(s.sandbox.Content().Find, path)
}

// Published returns the node at path as it was last activated, or nil.
func (s *Site) Published(path string) *sdk.Node {
	s.t.Helper()
	return s.read(s.sandbox.Content().Published, path)
}

func (s *Site) read(find func(path string) *content.Node, path string) *sdk.Node {
	s.t.Helper()
	path, err := content.CleanPath(path)
	s.must(err)
	return convert.NodeToSDK(find(path))
}

func (s *Site) existing(path string) *sdk.Node {
	s.t.Helper()
	node := s.Node(path)
	if node == nil {
		s.t.Fatalf("there is no node at %s", path)
	}
	return node
}

// Props returns the properties of a node's jcr:content, or of the node itself if it has none.
func (s *Site) Props(path string) sdk.Properties {
	s.t.Helper()
	return s.existing(path).Body().Props
}

// ReadFile returns the bytes of a file node, or of an asset's original.
func (s *Site) ReadFile(path string) string {
	s.t.Helper()
	binary, _, isFile := s.existing(path).File()
	if !isFile {
		s.t.Fatalf("%s is not a file or an asset", path)
	}
	stream, err := s.sandbox.OpenBinary(content.Binary(binary))
	s.must(err)
	defer stream.Close()
	var bytes strings.Builder
	_, err = io.Copy(&bytes, stream)
	s.must(err)
	return bytes.String()
}
