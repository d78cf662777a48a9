package translation

import (
	"testing"

	"github.com/wftui/wftui/core/site/content"
)

func TestARemovedComponentComesBackOnlyIfTheOriginalChangesIt(t *testing.T) {
	withOffer := func(text string) *content.Node {
		return &content.Node{Children: []*content.Node{{Name: "offer", Props: content.Properties{"text": content.String(text)}}}}
	}
	for text, comesBack := range map[string]bool{"Sale": false, "Big sale": true} {
		merged := merger{}.merge(content.ContentName, withOffer("Sale"), withOffer(text), &content.Node{})
		if has := merged.Child("offer") != nil; has != comesBack {
			t.Errorf("with %q in the original, the copy has the component: %v", text, has)
		}
	}
}
