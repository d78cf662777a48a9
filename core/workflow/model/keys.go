package model

import "strings"

// Keys reads a YAML file that goes with models, such as a reminder rule, as tolerantly as a model and
// with its mistakes reported alike. Each method gives the zero value for a key that is absent or wrong.
type Keys struct {
	r    *reader
	what string
	node *node
	keys keys // nil if the map could not be read
}

// ReadKeys reads a file that is one map with the known keys. What is a noun for it, and example shows
// the keys that it needs.
func ReadKeys(source []byte, what, example string, known ...string) Keys {
	k := Keys{r: new(reader), what: "the " + what}
	if len(source) > MaxSourceBytes {
		k.r.fail(1, "check that this is the right file", "the %s is larger than 1 MiB", what)
		return k
	}
	k.node = readSource(source, what, "`"+example+"`", &k.r.report)
	if k.node != nil {
		k.keys = k.r.object(k.node, k.what, example, known)
	}
	return k
}

// Map reads the map under a key.
func (k Keys) Map(key, example string, known ...string) Keys {
	inner := Keys{r: k.r, what: "`" + key + "`", node: k.keys[key].value}
	if k.Has(key) {
		inner.keys = k.r.object(inner.node, inner.what, example, known)
	}
	return inner
}

// Has reports whether a key is written.
func (k Keys) Has(key string) bool { return k.keys[key].present() }

// Require reports an absent key.
func (k Keys) Require(key, example string) {
	if k.keys != nil {
		k.r.require(k.node, k.keys, k.what, key, example)
	}
}

// Name reads text that may not be blank.
func (k Keys) Name(key string) string { return k.r.name(k.keys[key]) }

// Text reads text that may be left blank.
func (k Keys) Text(key string) string { return k.r.text(k.keys[key]) }

// Names reads a list of distinct names, or a single one.
func (k Keys) Names(key string) []string { return k.r.names(k.keys[key]) }

// Flag reads true or false.
func (k Keys) Flag(key string) bool { return k.r.flag(k.keys[key]) }

// Number reads a whole number from 0 to most.
func (k Keys) Number(key string, fallback, most int) int {
	return k.r.between(k.keys[key], fallback, 0, most)
}

// Block reads text as it is written, and the line on which it begins.
func (k Keys) Block(key string) (text string, line int) {
	if k.Name(key) == "" {
		return "", k.Line(key)
	}
	value := k.keys[key].value
	if strings.HasSuffix(value.text, "\n") { // it follows a line that ends in |
		return value.text, value.line + 1
	}
	return value.text, value.line
}

// Line is the line of a key, or 1 if it is absent.
func (k Keys) Line(key string) int { return max(k.keys[key].line, 1) }

// Refuse reports err, unless it is nil, as a mistake on a line.
func (k Keys) Refuse(line int, err error) {
	if err != nil {
		k.r.fail(line, "", "%v", err)
	}
}

// Problems lists the mistakes found so far.
func (k Keys) Problems() Problems { return k.r.sorted() }
