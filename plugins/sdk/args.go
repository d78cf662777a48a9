package sdk

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/wftui/wftui/core/text"
)

// NoArgs is the argument type of a part that takes none. The other choices are a string type for
// AEM's one string, Map for any names, JSON for anything at all, and a struct:
//
//	type Args struct {
//		Prefix string        `arg:"prefix,whole" default:"acme:" help:"Put before each tag"`
//		Tags   []string      `arg:"tags,required"`
//		Wait   time.Duration // named "wait"
//	}
//
// A struct is filled from a map, or from AEM's one string. That string goes into the field marked
// `whole` if there is one, and is otherwise read as name=value pairs between commas or line breaks.
//
// If the type has a method `Validate() error`, it is called before each attempt. It is also called
// when a model is synced, unless an argument depends on ${…}.
type NoArgs struct{}

// schema reads arguments into a Go type.
type schema struct {
	goType reflect.Type
	fields []field // of a struct
	whole  *field
	// takesOthers lets a declared part be given names that no field has.
	takesOthers bool

	// Most calls of a step have the arguments of an earlier one, and JSON is slow to read.
	maps     sync.Map // JSON text to Map
	mapCount atomic.Int32
}

const (
	keptMaps     = 256
	keptMapBytes = 4 << 10
)

func schemaOf(t reflect.Type) (*schema, error) {
	s := &schema{goType: t}
	switch {
	case t.Kind() == reflect.String, t == reflect.TypeFor[Map](), t == reflect.TypeFor[JSON]():
		return s, nil
	case t.Kind() != reflect.Struct:
		return nil, fmt.Errorf("%s is not a struct, a string, sdk.Map or sdk.JSON", t)
	default:
		var err error
		s.fields, err = fieldsOf(t)
		if i := slices.IndexFunc(s.fields, func(f field) bool { return f.whole }); i >= 0 {
			s.whole = &s.fields[i]
		}
		return s, err
	}
}

func (s *schema) describe() []Arg {
	switch s.goType.Kind() {
	case reflect.String:
		return []Arg{{Name: "(args)", Type: typeName(s.goType), Help: "One string"}}
	case reflect.Map:
		return []Arg{{Name: "(args)", Type: "map", Help: "Any names, as in a=1,b=2"}}
	}
	var args []Arg
	for _, f := range s.fields {
		args = append(args, f.Arg)
	}
	return args
}

// read decodes the arguments of a call, in which every ${…} has been evaluated. args points to a goType.
func (s *schema) read(args any, given JSON) error {
	if err := s.decode(args, given, func(JSON) bool { return false }); err != nil {
		return err
	}
	return validate(args)
}

// check is read for arguments as a model writes them.
func (s *schema) check(given JSON) error {
	args := reflect.New(s.goType).Interface()
	if given.IsText() || !holdsExpression(given) {
		return s.read(args, given)
	}
	return s.decode(args, given, holdsExpression)
}

func holdsExpression(value JSON) bool { return strings.Contains(string(value), "${") }

func validate(args any) error {
	if validator, ok := args.(interface{ Validate() error }); ok {
		return validator.Validate()
	}
	return nil
}

// decode fills args, but for the values that are not known yet.
func (s *schema) decode(args any, given JSON, unknown func(JSON) bool) (err error) {
	switch target := args.(type) {
	case *JSON:
		*target = given
		return nil
	case *Map:
		*target, err = s.byName(given)
		return err
	}
	target := reflect.ValueOf(args).Elem()
	if target.Kind() == reflect.String {
		if !given.IsNull() && !given.IsText() {
			return errors.New("args must be one string")
		}
		target.SetString(given.String())
		return nil
	}
	values, err := s.byName(given)
	if err != nil {
		return err
	}
	problems := s.strangers(values)
	for _, f := range s.fields {
		if value := values[f.Name]; !unknown(value) {
			problems = append(problems, f.fill(target, value))
		}
	}
	if err := errors.Join(problems...); err != nil {
		return errors.New(text.Clauses(err.Error())) // a failure's cause is only its first line
	}
	return nil
}

func (s *schema) byName(given JSON) (values Map, err error) {
	switch {
	case given.IsNull() || string(given) == `""`:
		return nil, nil
	case given.IsText() && s.whole != nil:
		return Map{s.whole.Name: given}, nil
	case s.goType == reflect.TypeFor[NoArgs]() && string(given) != "{}":
		return nil, errors.New("it takes no args")
	case given.IsText():
		return parsePairs(given.String())
	}
	if kept, found := s.maps.Load(string(given)); found {
		return maps.Clone(kept.(Map)), nil
	}
	if json.Unmarshal(given, &values) != nil {
		return nil, errors.New("args must be a map or one string")
	}
	if len(given) <= keptMapBytes {
		if s.mapCount.Add(1)%keptMaps == 0 {
			s.maps.Clear()
		}
		s.maps.Store(string(given), maps.Clone(values))
	}
	return values, nil
}

// strangers reports the names that no field has.
func (s *schema) strangers(values Map) (problems []error) {
	if len(values) == 0 || s.takesOthers {
		return nil
	}
	names := make([]string, len(s.fields))
	for i, f := range s.fields {
		names[i] = f.Name
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if slices.Contains(names, name) {
			continue
		}
		hint := text.DidYouMean(name, names)
		if hint == "" {
			hint = "; it takes " + strings.Join(names, ", ")
		}
		problems = append(problems, fmt.Errorf("unknown argument %q%s", name, hint))
	}
	return problems
}
