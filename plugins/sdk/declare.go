package sdk

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// AnyNames is the name of the Arg by which a part takes any names, besides those of its other Args.
const AnyNames = "(args)"

// Answer is what a chooser or a rule that was made by Declare returns.
type Answer struct {
	Assignee string
	Holds    bool
}

// Declare is for a program that learns its parts only as it starts, like the adapter for scripts.
// run gets the arguments that a model gave, checked against info.Args, as one JSON object. Defaults
// are left to it. If there is one argument, AEM's one string may be its value alone.
func Declare(info Info, run func(ctx context.Context, job *Job, args JSON) (Answer, error)) (*Part, error) {
	named := slices.DeleteFunc(slices.Clone(info.Args), func(arg Arg) bool { return arg.Name == AnyNames })
	takesOthers := len(named) < len(info.Args)
	goType, err := structFor(named, takesOthers)
	if err != nil {
		return nil, err
	}
	schema, err := schemaOf(goType)
	if err != nil {
		return nil, err
	}
	schema.takesOthers = takesOthers
	return &Part{
		info:  info,
		check: func(given JSON) error { return schema.check(nameLoneValue(info.Args, given)) },
		run: func(ctx context.Context, job *Job) error {
			encoded, err := schema.readAsJSON(nameLoneValue(info.Args, job.call.Args))
			if err != nil {
				return Permanent(err)
			}
			answer, err := run(ctx, job, encoded)
			job.result.Assignee, job.result.Holds = answer.Assignee, answer.Holds
			return err
		},
	}, nil
}

// readAsJSON gives each named argument its type, and passes on any others as they are.
func (s *schema) readAsJSON(given JSON) (JSON, error) {
	args := reflect.New(s.goType).Interface()
	if err := s.read(args, given); err != nil {
		return nil, err
	}
	encoded, err := jsonOf(args)
	if err != nil || !s.takesOthers || len(s.fields) == 0 {
		return encoded, err
	}
	others, err := s.byName(given)
	if err != nil {
		return nil, err
	}
	for _, f := range s.fields {
		delete(others, f.Name)
	}
	if err := json.Unmarshal(encoded, &others); err != nil { // adds the named ones
		return nil, err
	}
	return jsonOf(others)
}

// declarable has a Go type for each type of argument. They are all nil for one that is not given.
var declarable = map[string]reflect.Type{
	"text": reflect.TypeFor[*string](), "whole number": reflect.TypeFor[*int64](), "number": reflect.TypeFor[*float64](),
	"boolean": reflect.TypeFor[*bool](), "list of text": reflect.TypeFor[[]string](), "list of any": reflect.TypeFor[[]JSON](),
	"map": reflect.TypeFor[Map](), "any": reflect.TypeFor[JSON](),
}

// structFor makes the type that an author in Go would have written for these arguments.
func structFor(args []Arg, takesOthers bool) (reflect.Type, error) {
	switch {
	case len(args) == 0 && takesOthers:
		return reflect.TypeFor[Map](), nil
	case len(args) == 0:
		return reflect.TypeFor[NoArgs](), nil
	}
	fields := make([]reflect.StructField, len(args))
	for i, arg := range args {
		goType, known := declarable[arg.Type]
		if !known {
			return nil, fmt.Errorf("the argument %s has the type %q; use text, whole number, number, boolean, list of text, list of any, map or any", arg.Name, arg.Type)
		}
		if arg.Name == "" || arg.Name == "-" || strings.ContainsAny(arg.Name, ",=\"'\\` ") {
			return nil, fmt.Errorf("%q cannot name an argument", arg.Name)
		}
		tag := arg.Name
		if arg.Required {
			tag += ",required"
		}
		fields[i] = reflect.StructField{Name: fmt.Sprint("Arg", i), Type: goType, Tag: reflect.StructTag(fmt.Sprintf(`arg:%q json:"%s,omitzero"`, tag, arg.Name))}
	}
	return reflect.StructOf(fields), nil
}

func nameLoneValue(args []Arg, given JSON) JSON {
	if len(args) != 1 || args[0].Name == AnyNames || !given.IsText() || given.String() == "" || strings.HasPrefix(given.String(), args[0].Name+"=") {
		return given
	}
	return fmt.Appendf(nil, "{%s:%s}", []byte(jsonText(args[0].Name)), []byte(given))
}
