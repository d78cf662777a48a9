package openapi

import (
	"maps"
	"reflect"
	"regexp"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/wftui/wftui/core/data"
)

// schemas collects the JSON Schemas of the types that requests and responses are made of.
type schemas struct {
	reflector jsonschema.Reflector
	defined   jsonschema.Definitions
	types     map[string]reflect.Type // by their names in defined
}

// qualifier is what Go puts around a type's argument: Page[example.com/api.Task] is to become PageTask.
var qualifier = regexp.MustCompile(`\[(.*\.)?|\]`)

func newSchemas() *schemas {
	s := &schemas{defined: jsonschema.Definitions{}, types: map[string]reflect.Type{}}
	s.reflector = jsonschema.Reflector{
		Anonymous:                  true,
		AllowAdditionalProperties:  true, // a later version may answer with more
		RequiredFromJSONSchemaTags: true, // any field of a request may be left out
		Namer: func(t reflect.Type) string {
			name := qualifier.ReplaceAllString(t.Name(), "")
			s.types[name] = t
			return name
		},
		Mapper: func(t reflect.Type) *jsonschema.Schema {
			if t == reflect.TypeFor[data.Value]() {
				return &jsonschema.Schema{Description: "Any JSON value."}
			}
			return nil
		},
	}
	return s
}

// of returns the schema of what a pointer points to.
func (s *schemas) of(pointer any) *jsonschema.Schema {
	schema := s.reflector.Reflect(pointer)
	maps.Copy(s.defined, schema.Definitions)
	schema.Version, schema.Definitions = "", nil
	return schema
}

// definitions returns the named schemas. A field that Go may write as null is marked so.
func (s *schemas) definitions() jsonschema.Definitions {
	for name, schema := range s.defined {
		if s.types[name].Kind() != reflect.Struct || schema.Properties == nil {
			continue
		}
		for _, field := range reflect.VisibleFields(s.types[name]) {
			key, options, _ := strings.Cut(field.Tag.Get("json"), ",")
			kind := field.Type.Kind()
			property, listed := schema.Properties.Get(key)
			if listed && options == "" && (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map) {
				schema.Properties.Set(key, &jsonschema.Schema{AnyOf: []*jsonschema.Schema{property, {Type: "null"}}})
			}
		}
	}
	return s.defined
}
