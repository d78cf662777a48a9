package model

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query"
)

// Limits on a script, besides those of a worker process.
const (
	maxScriptBytes = 64 << 10
	maxCallDepth   = 200
	maxScriptReads = 2000 // different nodes
)

// Script is a condition in ECMAScript. It is compiled and run only in a worker process, because goja cannot be
// interrupted inside a built-in function, and because its compiler already evaluates constant expressions.
type Script struct{ Source string }

// CheckScript says why a script cannot be a condition.
func CheckScript(source string) error {
	if len(source) > maxScriptBytes {
		return errors.New("it is longer than 64 KiB")
	}
	_, err := runInWorker("the compiler", job{Task: checkScript, Source: source}, nil)
	return err
}

// offeredGetters are those that script_globals.js defines, and those of JavaScript's own dates.
var offeredGetters = strings.Fields(`getPayload getPayloadType getMetaDataMap getInitiator getWorkflow getWorkflowData
	getSession adaptTo getRootNode getItem getNode hasNode getProperty hasProperty getParent getPath getName getPrimaryNodeType isNodeType
	getString getBoolean getLong getDouble getDate getValue getValues isMultiple isEmpty
	isTraceEnabled isDebugEnabled isInfoEnabled isWarnEnabled isErrorEnabled
	getTime getFullYear getMonth getDay getHours getMinutes getSeconds hasOwnProperty isArray isNaN`)

// ScriptOffers reports whether any object that a script sees has a method, which is named like a Java getter.
func ScriptOffers(getter string) bool { return slices.Contains(offeredGetters, getter) }

func (s *Script) holds(scope *Scope) (bool, error) {
	if scope.Budget != nil {
		return false, ErrNeedsCall
	}
	in := inputs{Payload: scope.Payload, Initiator: scope.Initiator, Now: scope.Now}
	r, err := runInWorker("the script", job{Task: runScript, Source: s.Source, Inputs: in}, scope.lookup)
	return r.Bool, err
}

// The keys by which a script asks for data. Any other key is the path of a node.
const (
	varsKey  = "vars"
	propsKey = "props"
	typeKey  = "is " // and then a node type, a space and a path
)

// lookup answers a script's request for data with JSON, so that a script can reach no Go value.
func (s *Scope) lookup(key string) string {
	if question, isAboutType := strings.CutPrefix(key, typeKey); isAboutType {
		name, path, _ := strings.Cut(question, " ")
		n := s.node(path)
		return strconv.FormatBool(n != nil && query.IsOfType(n, name))
	}
	var values data.Map
	switch key {
	case varsKey:
		values = s.Variables
	case propsKey:
		values = s.props().JSON()
	default:
		if n := s.node(key); n != nil {
			values = data.Map{content.PrimaryTypeProp: data.Text(n.Type)}.With(n.Props.JSON())
		}
	}
	encoded, _ := data.Of(values) // each value is JSON already
	return string(encoded)
}
