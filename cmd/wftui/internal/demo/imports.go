package demo

import (
	"context"
	"fmt"
	"strings"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
	fixtures "github.com/wftui/wftui/fixtures/demo"
)

// imports show what comes from other tools: a Markdown page whose change waits for review, a page
// from AEM that keeps an edit made here, a model from AEM that lacks its handler, and a Word document that becomes a page.
func imports(s *script) {
	const blog, post = "/content/blog", "winter-crossings"
	start := func(model, payload, comment string) action {
		return call(api.Start, api.StartRequest{Model: model, Payload: payload, Comment: comment})
	}
	s.at(14*day, author, upload(post+".md", blog, fixtures.BlogPost))
	s.at(14*day, admin, start("publish_example", blog+"/"+post, ""))
	revised := strings.NewReplacer("twenty minutes", "half an hour", "Stay in port", "Stay in port, and refund your ticket").Replace(fixtures.BlogPost)
	s.at(95*minute, author, upload(post+".md", blog, revised))
	s.at(90*minute, author, start("request_for_activation", blog+"/"+post, "Boarding takes longer on an icy ramp."))

	const fromAEM = "/content/from-aem"
	const page = `<jcr:root jcr:primaryType="cq:Page"><jcr:content jcr:primaryType="cq:PageContent" jcr:title="Harbour works" text="%s"/></jcr:root>`
	s.at(12*day, admin, upload("harbour-works.xml", fromAEM, fmt.Sprintf(page, "The north pier is closed until spring.")))
	s.at(11*day+hour, admin, call(api.SetProperties, api.SetRequest{Path: fromAEM + "/jcr:content", Properties: data.Map{"owner": data.Text("ports")}}))
	s.at(2*day, admin, upload("harbour-works.xml", fromAEM, fmt.Sprintf(page, "The north pier opens again on 1 March.")))

	s.at(13*day, admin, call(api.SyncModel, api.ModelSource{Name: "notify-ports.json", Source: fixtures.AEMModel}))

	s.at(11*day, admin, uploadPressRelease)
	s.at(11*day-hour, admin, start("dam/dam-parse-word-documents", pressReleasePath, ""))
}

func upload(name, to, file string) action {
	return func(ctx context.Context, client api.Client) error {
		_, err := api.Import.Upload(ctx, client, api.ImportRequest{Name: name, To: to}, strings.NewReader(file))
		return err
	}
}
