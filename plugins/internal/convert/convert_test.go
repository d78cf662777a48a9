package convert_test

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/plugins/internal/convert"
)

// The SDK's types are its own, so nothing but this test keeps them reading as the stored ones do.
func TestTheSDKReadsValuesAsTheEngineDoes(t *testing.T) {
	samples := map[string]string{"Long": "-7", "Double": "2.5", "Decimal": "1.10", "Boolean": "true", "Date": "2027-03-01T09:00:00+01:00"}
	props := content.Properties{"Binary": content.Blob(content.Binary{Hash: strings.Repeat("a", 64), Size: 3})}
	for valueType := range content.TypeBinary {
		name := valueType.String()
		if samples[name] == "" {
			samples[name] = "<é>"
		}
		props[name], _ = content.Parse(valueType, samples[name])
		props[name+" list"], _ = content.ParseList(valueType, []string{samples[name], samples[name]})
	}
	node := convert.NodeToSDK(&content.Node{Props: props})
	for name, want := range props {
		got := node.Props[name]
		if fmt.Sprint(got.Type, got.Native(), got.JSON()) != fmt.Sprint(want.Type, want.Native(), want.JSON()) {
			t.Errorf("%s reads as %v %v %s", name, got.Type, got.Native(), got.JSON())
		}
	}
	if back, err := convert.NodeFromSDK(node); err != nil || !reflect.DeepEqual(back.Props, props) {
		t.Errorf("the way back gives %v and %v", back.Props, err)
	}
}

func TestTheSDKReadsNodesAsTheEngineDoes(t *testing.T) {
	uploaded, edited := content.Binary{Hash: "uploaded"}, content.Binary{Hash: "edited"}
	asset := content.NewAsset(nil, content.NewFile(content.OriginalName, edited, "image/png"))
	asset.Find(content.MetadataPath).Props = content.Properties{"dc:title": content.String("A photo")}
	asset.Rendition(content.OriginalName).Body().Props[content.WrittenBackProp] = content.Boolean(true)
	web := content.NewFile("web", content.Binary{Hash: "web"}, "image/png")
	web.Body().Props[content.SourceProp] = content.String(uploaded.Hash)
	renditions := asset.Find(content.RenditionsPath)
	renditions.Children = append(renditions.Children, content.NewFile(content.UploadedName, uploaded, "image/png"), web)

	for _, want := range []*content.Node{
		asset, web, {Name: "bare"},
		content.NewPage(content.Properties{content.TitleProp: content.String("A page")}),
		content.NewPage(content.Properties{content.SiteFileProp: content.String("a.MD"), content.MarkdownProp: content.String("\n# Heading \ntext")}),
		content.NewPage(content.Properties{content.SiteFileProp: content.String("a.md"), "title": content.String("Front matter")}),
	} {
		got := convert.NodeToSDK(want)
		gotFacts := fmt.Sprintln(got.Title(), got.IsMarkdown(), got.Source(), got.FreshRendition("web") != nil, fmt.Sprint(got.File()))
		wantFacts := fmt.Sprintln(want.Title(), want.IsMarkdown(), want.Source(), want.FreshRendition("web") != nil, fmt.Sprint(want.File()))
		gotFacts += fmt.Sprint(slices.Sorted(maps.Keys(maps.Collect(got.Walk("/")))))
		wantFacts += fmt.Sprint(slices.Sorted(maps.Keys(maps.Collect(want.Walk("/")))))
		if gotFacts != wantFacts {
			t.Errorf("got  %s\nwant %s", gotFacts, wantFacts)
		}
	}
}
