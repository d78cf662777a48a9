package content

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
)

var escapes = regexp.MustCompile(`(?:_x[0-9a-fA-F]{4}_)+`)

// UnescapeName undoes the _xHHHH_ escapes (ISO 9075) with which XML and XPath write names.
func UnescapeName(name string) string {
	return escapes.ReplaceAllStringFunc(name, func(run string) string {
		var units []uint16
		for digits := range strings.FieldsFuncSeq(run, func(r rune) bool { return r == '_' || r == 'x' }) {
			unit, _ := strconv.ParseUint(digits, 16, 16) // the pattern admits nothing else
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}
