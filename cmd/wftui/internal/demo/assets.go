package demo

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/site/content"
)

// pressKit gives the pictures a processing profile, before any is uploaded.
func pressKit(s *script) {
	const profile = content.ProfileRoot + "/press"
	add := func(path, nodeType string, properties data.Map) {
		s.at(beginning, admin, call(api.AddNode, api.AddRequest{Path: path, Type: nodeType, Properties: properties}))
	}
	add(profile, "", data.Map{"steps": data.Text("watermark Preview")})
	add(profile+"/teaser", "", data.Map{"width": data.Text("240"), "quality": data.Text("80")})
	add(assetPath, content.FolderType, data.Map{"processingProfile": data.Text("press")})
}

// pictureReview captions a picture, which writes the caption into its file, and asks for its release.
func pictureReview(s *script) {
	const picture = assetPath + "/sunset.png"
	s.at(7*hour, admin, call(api.SetProperties, api.SetRequest{Path: picture + "/" + content.MetadataPath, Properties: data.Map{
		"dc:description": data.Text("The Kittiwake passes Gull Island on the last crossing of the day."),
		"dc:rights":      data.Text("Free for press use"),
	}}))
	s.at(6*hour, admin, call(api.Start, api.StartRequest{Model: "request_for_activation", Payload: picture}))
}
