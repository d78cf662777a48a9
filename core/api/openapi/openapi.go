// Package openapi describes the HTTP interface in OpenAPI 3.1. The description is generated from the
// declarations in package api, so it cannot fall behind them.
package openapi

import (
	"encoding/json"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/api/remote"
	"github.com/wftui/wftui/core/fault"
)

type operation struct {
	ID          string                `json:"operationId"`
	Tags        []string              `json:"tags"`
	Description string                `json:"description"`
	Security    []map[string][]string `json:"security"`
	Parameters  []parameter           `json:"parameters"`
	RequestBody body                  `json:"requestBody"`
	Responses   map[string]body       `json:"responses"`
}

type parameter struct {
	Name        string             `json:"name"`
	In          string             `json:"in"`
	Description string             `json:"description"`
	Schema      *jsonschema.Schema `json:"schema"`
}

type body struct {
	Description string               `json:"description"`
	Content     map[string]mediaType `json:"content"`
}

type mediaType struct {
	Schema *jsonschema.Schema `json:"schema"`
}

type document struct {
	OpenAPI    string                          `json:"openapi"`
	Info       map[string]string               `json:"info"`
	Paths      map[string]map[string]operation `json:"paths"`
	Components struct {
		Schemas         jsonschema.Definitions       `json:"schemas"`
		SecuritySchemes map[string]map[string]string `json:"securitySchemes"`
	} `json:"components"`
}

// Describe returns the description, as JSON, for a version of wftui.
func Describe(version string) ([]byte, error) {
	described := document{OpenAPI: "3.1.0", Info: map[string]string{"title": "wftui", "version": version}, Paths: map[string]map[string]operation{}}
	types := newSchemas()
	for _, spec := range api.All() {
		if spec.Access != api.LocalAdmins { // HTTP refuses those
			described.Paths[remote.Prefix+spec.Name] = map[string]operation{"post": describe(spec, types)}
		}
	}
	described.Components.Schemas = types.definitions()
	described.Components.SecuritySchemes = map[string]map[string]string{"token": {"type": "http", "scheme": "bearer"}}
	encoded, err := json.MarshalIndent(described, "", "  ")
	return []byte(strings.ReplaceAll(string(encoded), `"#/$defs/`, `"#/components/schemas/`) + "\n"), err
}

func describe(spec *api.Spec, types *schemas) operation {
	const asJSON = "application/json"
	text, bytes := &jsonschema.Schema{Type: "string"}, &jsonschema.Schema{Type: "string", Format: "binary"}
	params, result := spec.New()
	subject, _, _ := strings.Cut(spec.Name, ".")
	op := operation{
		ID: spec.Name, Tags: []string{subject}, Description: "Open to " + string(spec.Access) + ".",
		Security: []map[string][]string{}, Parameters: []parameter{},
		RequestBody: body{"The request.", map[string]mediaType{asJSON: {types.of(params)}}},
		Responses: map[string]body{
			"200":     {"It is done.", map[string]mediaType{asJSON: {types.of(result)}}},
			"default": {"It was refused, or failed.", map[string]mediaType{asJSON: {types.of(new(fault.Error))}}},
		},
	}
	if spec.Access != api.Anyone {
		op.Security = append(op.Security, map[string][]string{"token": {}})
		op.Parameters = append(op.Parameters, parameter{"as", "query", "The user in whose name an administrator acts.", text})
	}
	if spec.Has(api.Writes) {
		op.Parameters = append(op.Parameters, parameter{"Idempotency-Key", "header", "A repeat within a day gets the first answer.", text})
	}
	if spec.Has(api.Uploads) {
		form := &jsonschema.Schema{Type: "object", Properties: jsonschema.NewProperties(), Required: []string{"request", "file"}}
		form.Properties.Set("request", types.of(params))
		form.Properties.Set("file", bytes)
		op.RequestBody.Description = "The request. With a file, its part comes first."
		op.RequestBody.Content["multipart/form-data"] = mediaType{form}
	}
	if spec.Has(api.Downloads) {
		op.Responses["200"] = body{"The bytes.", map[string]mediaType{"application/octet-stream": {bytes}}}
	}
	return op
}
