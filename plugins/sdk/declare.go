package sdk

import (
	"context"
	"fmt"
	"reflect"
	"strings"
)

// AnyNames is the name of the one Arg of a part that takes any names.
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
	goType, err := structFor(info.Args)
	if err != nil {
		return nil, err
	}
	schema, err := schemaOf(goType)
	if err != nil {
		return nil, err
	}
	return &Part{
		info:  info,
		check: func(given JSON) error { return schema.check(nameLoneValue(info.Args, given)) },
		run: func(ctx context.Context, job *Job) error {
			args := reflect.New(goType).Interface()
			if err := schema.read(args, nameLoneValue(info.Args, job.call.Args)); err != nil {
				return Permanent(err)
			}
			encoded, err := jsonOf(args)
			if err != nil {
				return Permanent(err)
			}
			answer, err := run(ctx, job, encoded)
			job.result.Assignee, job.result.Holds = answer.Assignee, answer.Holds
			return err
		},
	}, nil
}

// declarable has a Go type for each type of argument. They are all nil for one that is not given.
var declarable = map[string]reflect.Type{
	"text": reflect.TypeFor[*string](), "whole number": reflect.TypeFor[*int64](), "number": reflect.TypeFor[*float64](),
	"boolean": reflect.TypeFor[*bool](), "list of text": reflect.TypeFor[[]string](), "list of any": reflect.TypeFor[[]JSON](),
	"map": reflect.TypeFor[Map](), "any": reflect.TypeFor[JSON](),
}

// structFor makes the type that an author in Go would have written for these arguments.
func structFor(args []Arg) (reflect.Type, error) {
	switch {
	case len(args) == 0:
		return reflect.TypeFor[NoArgs](), nil
	case args[0].Name == AnyNames:
		return reflect.TypeFor[Map](), nil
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
