package git

import (
	"fmt"
	"strings"

	"github.com/wftui/wftui/core/text"
)

// Person is whom a commit names. Anyone can write any name there.
type Person struct{ Name, Email string }

// ParsePerson reads what String wrote.
func ParsePerson(written string) (_ Person, isOne bool) {
	name, rest, _ := strings.Cut(written, "<")
	email, _, isOne := strings.Cut(rest, ">")
	return Person{Name: strings.TrimSpace(name), Email: strings.TrimSpace(email)}, isOne
}

// String gives Git's own form, Name <email>, on one short line.
func (p Person) String() string {
	p = p.clean()
	return strings.TrimSpace(p.Name + " <" + p.Email + ">")
}

var brackets = strings.NewReplacer("<", "", ">", "")

func (p Person) clean() Person {
	clean := func(s string) string { return fmt.Sprintf("%.100s", brackets.Replace(text.Line(s))) }
	return Person{Name: clean(p.Name), Email: clean(p.Email)}
}
