package access

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/text"
)

// MaxTableRows is the most rows that one import of users or groups takes.
const MaxTableRows = 20_000

// column is what a table's column holds.
type column int

const (
	nameColumn column = iota
	kindColumn
	emailColumn
	groupsColumn
	membersColumn
	keysColumn
	disabledColumn
)

// headings lists the words for each column, in lower case and without spaces or punctuation.
// Of several columns that could be the name, the earlier word counts.
var headings = map[column][]string{
	nameColumn:     {"username", "user", "login", "userid", "name"},
	kindColumn:     {"type", "kind"},
	emailColumn:    {"email", "emailaddress", "mail"},
	groupsColumn:   {"groups", "memberof", "group"},
	membersColumn:  {"members", "member"},
	keysColumn:     {"keys", "key", "sshkeys", "sshkey", "publickey"},
	disabledColumn: {"disabled"},
}

// groupNameHeadings take the place of those for a name in a table of groups.
var groupNameHeadings = []string{"groupname", "name", "group"}

// Row is what one line of a table says of a user or a group. An empty cell says nothing.
type Row struct {
	Line            int
	Name            string
	Kind            Kind
	KindGiven       bool // by a cell, and not by the sort of table
	Email           string
	Groups, Members []string
	Keys            []Key
	Disabled        *bool
}

// table is a CSV text whose headings have been read.
type table struct {
	reader  *csv.Reader
	skipped int // lines above the headings
	width   int
	columns map[column]int
	unused  []string
}

// ReadTable reads users or groups from CSV with commas, semicolons or tabs. Lines above the headings and blank
// rows are passed over. A row without a type is of the given kind. It also returns the headings that mean nothing here.
func ReadTable(source string, kind Kind) (rows []Row, unused []string, _ error) {
	t := findTable(norm.NFC.String(text.UnixLines(strings.TrimPrefix(source, "\ufeff"))), kind) // macOS writes accents apart
	if t == nil {
		return nil, nil, fault.Invalid.New("no line has the headings; begin with one such as: name,email,groups")
	}
	for {
		cells, err := t.reader.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if mistake, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, nil, fault.Invalid.New("line %d: %v", t.skipped+mistake.StartLine, mistake.Err)
		}
		if isBlank(cells) {
			continue
		}
		line, _ := t.reader.FieldPos(0)
		row, err := t.row(cells, kind)
		row.Line = t.skipped + line
		if err != nil {
			return nil, nil, fault.Invalid.New("line %d: %v", row.Line, err)
		}
		rows = append(rows, row)
		if len(rows) > MaxTableRows {
			return nil, nil, fault.Invalid.New("the table has more than %d rows; import it in parts", MaxTableRows)
		}
	}
	if len(rows) == 0 {
		return nil, nil, fault.Invalid.New("the table has no row below its headings")
	}
	return rows, t.unused, nil
}

// findTable takes the first line that has a heading for the name, with the separator that gives it most columns.
func findTable(source string, kind Kind) (best *table) {
	const mostTitleLines = 50
	for skipped := 0; skipped < mostTitleLines && source != "" && best == nil; skipped++ {
		for _, separator := range ",;\t" {
			t := &table{reader: csv.NewReader(strings.NewReader(source)), skipped: skipped}
			t.reader.Comma, t.reader.Comment, t.reader.FieldsPerRecord = separator, '#', -1
			t.reader.TrimLeadingSpace = separator != '\t'
			if strings.HasPrefix(source, "#"+string(separator)) { // the heading of a column of numbers
				t.reader.Comment = 0
			}
			if t.readHeadings(kind) && (best == nil || t.width > best.width) {
				best = t
			}
		}
		_, source, _ = strings.Cut(source, "\n")
	}
	return best
}

func (t *table) readHeadings(kind Kind) (found bool) {
	cells, err := t.reader.Read()
	if err != nil {
		return false
	}
	words := make([]string, len(cells))
	for i, cell := range cells {
		words[i] = strings.Join(strings.FieldsFunc(strings.ToLower(cell), func(r rune) bool { return !unicode.IsLetter(r) }), "")
	}
	t.width, t.columns = len(cells), map[column]int{}
	for c := nameColumn; c <= disabledColumn; c++ {
		known := headings[c]
		if c == nameColumn && kind == Group {
			known = groupNameHeadings
		}
		if best := slices.IndexFunc(known, func(word string) bool { return slices.Contains(words, word) }); best >= 0 {
			at := slices.Index(words, known[best])
			t.columns[c], words[at] = at, ""
		}
	}
	for i, word := range words {
		if word != "" {
			t.unused = append(t.unused, strings.TrimSpace(cells[i]))
		}
	}
	_, found = t.columns[nameColumn]
	return found
}

func isBlank(cells []string) bool { return strings.TrimSpace(strings.Join(cells, "")) == "" }

func (t *table) row(cells []string, kind Kind) (row Row, err error) {
	if len(cells) > t.width && !isBlank(cells[t.width:]) {
		return row, fmt.Errorf("it has %d cells for %d headings; put a cell that holds several names in quotes", len(cells), t.width)
	}
	cell := func(c column) string {
		if at, found := t.columns[c]; found && at < len(cells) {
			return strings.TrimSpace(cells[at])
		}
		return ""
	}
	row = Row{
		Name: cell(nameColumn), Kind: kind, KindGiven: cell(kindColumn) != "", Email: cell(emailColumn),
		Groups: splitNames(cell(groupsColumn)), Members: splitNames(cell(membersColumn)),
	}
	if row.Name == "" {
		return row, errors.New("the name is empty")
	}
	if row.KindGiven {
		row.Kind = kindWords[strings.ToLower(cell(kindColumn))]
	}
	if row.Kind == "" {
		return row, fmt.Errorf("%.80q is not a type; write user, group or service", cell(kindColumn))
	}
	if written := cell(disabledColumn); written != "" {
		disabled, known := flagWords[strings.ToLower(written)]
		if !known {
			return row, fmt.Errorf("disabled is %.80q; write yes or no", written)
		}
		row.Disabled = &disabled
	}
	if written := cell(keysColumn); written != "" {
		if row.Keys, err = ParseKeys(written); err != nil {
			return row, fmt.Errorf("in the cell of keys, %w", err)
		}
	}
	return row, nil
}

var (
	kindWords = map[string]Kind{"user": User, "group": Group, "service": Service, "service user": Service}
	flagWords = map[string]bool{"yes": true, "true": true, "y": true, "1": true, "x": true, "no": false, "false": false, "n": false, "0": false}
)

// splitNames divides a cell at what no name can hold.
func splitNames(cell string) (names []string) {
	for name := range strings.FieldsFuncSeq(cell, func(r rune) bool { return strings.ContainsRune(",;|\t\n", r) }) {
		if name = strings.TrimSpace(name); name != "" {
			names = append(names, name)
		}
	}
	return names
}
