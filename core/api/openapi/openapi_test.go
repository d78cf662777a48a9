package openapi_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/api/openapi"
)

func TestEveryOperationIsDescribedAndEveryReferenceLeadsSomewhere(t *testing.T) {
	encoded, err := openapi.Describe("1.0")
	var described struct {
		Paths      map[string]json.RawMessage
		Components struct {
			Schemas map[string]struct{ Properties map[string]json.RawMessage }
		}
	}
	if err != nil || json.Unmarshal(encoded, &described) != nil {
		t.Fatal("no description:", err)
	}
	for _, spec := range api.All() {
		if _, found := described.Paths["/api/"+spec.Name]; found == (spec.Access == api.LocalAdmins) {
			t.Errorf("%s is described: %v", spec.Name, found)
		}
	}
	for _, reference := range regexp.MustCompile(`"\$ref": "(.*)"`).FindAllStringSubmatch(string(encoded), -1) {
		name := strings.TrimPrefix(reference[1], "#/components/schemas/")
		if _, found := described.Components.Schemas[name]; !found || !regexp.MustCompile(`^\w+$`).MatchString(name) {
			t.Errorf("%s leads nowhere", reference[1])
		}
	}
	if ended := string(described.Components.Schemas["Instance"].Properties["ended"]); !strings.Contains(ended, "date-time") || !strings.Contains(ended, "null") {
		t.Errorf("an instance's end is described as %s", ended)
	}
	if described.Components.Schemas["PageTask"].Properties["items"] == nil {
		t.Error("a page of tasks has no items")
	}
}
