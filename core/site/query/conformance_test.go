package query_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/site/query"
	"github.com/wftui/wftui/fixtures/need"
)

func sample(t *testing.T, name string) string {
	t.Helper()
	source, err := os.ReadFile(need.Samples(t, "queries/"+name)[0])
	if err != nil {
		t.Fatal(err)
	}
	return string(source)
}

func parseSample(statement, language string) (*query.Query, error) {
	bindings := map[string]string{"lastEntry": "a", "lastValue": "a", "lastModified": "2012-01-01"}
	return query.Parse(query.Request{Statement: statement, Language: language, Now: now, Bindings: bindings})
}

func TestPublicQueriesAreRecognisedAndRun(t *testing.T) {
	s, ran := newSite(nodeOf(t, "", smallSite)), 0
	for line := range strings.Lines(sample(t, "queries.jsonl")) {
		var entry struct{ Language, Query string }
		if err := json.Unmarshal([]byte(line), &entry); err != nil {
			t.Fatal(err)
		}
		q, err := parseSample(entry.Query, "")
		if err != nil {
			t.Errorf("%s: %v", entry.Query, err)
			continue
		}
		if !strings.HasSuffix(strings.ToLower(entry.Language), string(q.Language)) {
			t.Errorf("%s: recognised as %s, not %s", entry.Query, q.Language, entry.Language)
		}
		s.run(t, q, query.Options{})
		ran++
	}
	t.Logf("%d queries ran", ran)
}

// oakCase is a command of one of Oak's scripts, and the lines expected of it.
type oakCase struct {
	command  string
	expected []string
}

func oakCases(t *testing.T, file string) []oakCase {
	var cases []oakCase
	open := false
	for line := range strings.SplitSeq(strings.ReplaceAll(sample(t, "oak/"+file), "\n ", " "), "\n") {
		switch {
		case line == "" || line[0] == '#':
			open = false
		case open:
			last := &cases[len(cases)-1]
			last.expected = append(last.expected, line)
		default:
			cases, open = append(cases, oakCase{command: line}), !strings.HasPrefix(line, "commit")
		}
	}
	return cases
}

var oakCommit = regexp.MustCompile(`^commit /(\S*) ([-+]) "([^"]*)":?(.*)$`)

// Oak's own repository starts with system nodes, and this one empty. The cases that list those
// nodes count as missed, like those that are refused as unsupported.
func TestOakScriptsGiveOaksRows(t *testing.T) {
	var agreed, total, agreedWithRows, withRows int
	for _, file := range []string{"sql1.txt", "sql2.txt", "sql2-fulltext.txt", "xpath.txt"} {
		root := &content.Node{Type: "rep:root"}
		for _, c := range oakCases(t, file) {
			if parts := oakCommit.FindStringSubmatch(c.command); parts != nil {
				parent := root.Find(parts[1])
				parent.Children = slices.DeleteFunc(parent.Children, func(n *content.Node) bool { return n.Name == parts[3] })
				if parts[2] == "+" {
					parent.Children = append(parent.Children, nodeOf(t, parts[3], parts[4]))
				}
				continue
			}
			if strings.HasPrefix(c.command, "xpath2sql") {
				continue
			}
			rows, err := oakRows(t, newSite(root), c.command)
			if len(c.expected) > 0 && strings.HasPrefix(c.expected[0], "java.") {
				if err == nil {
					t.Errorf("Oak refuses %s", c.command)
				}
				continue
			}
			hasRows := min(len(c.expected), 1)
			total, withRows = total+1, withRows+hasRows
			if err == nil && slices.Equal(rows, c.expected) {
				agreed, agreedWithRows = agreed+1, agreedWithRows+hasRows
			} else {
				t.Logf("missed %s: %q, %v; Oak has %q", c.command, rows, err, c.expected)
			}
		}
	}
	t.Logf("%d of %d cases give Oak's result, and %d of the %d that expect at least one row", agreed, total, agreedWithRows, withRows)
	if withRows == 0 || agreed*10 < total*9 || agreedWithRows*10 < withRows*9 {
		t.Error("that is less than 90%")
	}
}

func oakRows(t *testing.T, s *site, command string) ([]string, error) {
	q, err := parseSample(strings.TrimPrefix(strings.TrimPrefix(command, "sql1 "), "xpath "), "")
	if err != nil {
		return nil, err
	}
	var rows []string
	for row, err := range q.Rows(t.Context(), s, query.Options{}) {
		if err != nil {
			return nil, err
		}
		for i, column := range row.Columns {
			if column == "" {
				row.Columns[i] = "null"
			}
		}
		rows = append(rows, strings.Join(row.Columns, ", "))
	}
	if !strings.Contains(command, "order by") {
		slices.Sort(rows)
	}
	return rows, nil
}

func TestXPathSelectsWhatOaksTranslationDoes(t *testing.T) {
	var translated, selecting int
	for _, c := range oakCases(t, "xpath.txt") {
		xpath, ok := strings.CutPrefix(c.command, "xpath2sql ")
		if !ok || xpath == "" { // an empty query is refused here
			continue
		}
		q, err := parseSample(xpath, "xpath")
		if strings.HasPrefix(c.expected[0], "invalid") {
			if err == nil {
				t.Errorf("Oak refuses %s", xpath)
			}
			continue
		}
		sql := strings.ReplaceAll(strings.Join(c.expected, " "), ">= @", ">= $")
		translation, sqlErr := parseSample(sql, "sql2")
		if err != nil || sqlErr != nil {
			t.Errorf("%s: %v\n%s: %v", xpath, err, sql, sqlErr)
			continue
		}
		s := newSite(treeFor(sql))
		got, want := s.run(t, q, query.Options{}), s.run(t, translation, query.Options{})
		if !strings.Contains(sql, "order by") {
			slices.Sort(got)
			slices.Sort(want)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s selects %q\n%s selects %q", xpath, got, sql, want)
		}
		translated, selecting = translated+1, selecting+min(len(want), 1)
	}
	t.Logf("%d translations agree; %d of them select something from the generated content", translated, selecting)
	if selecting*10 < translated*8 {
		t.Error("the generated content is too sparse to tell")
	}
}

var sqlParts = regexp.MustCompile(`(from|join) \[(.*?)\]|'(/.*?)'|\[(.*?)\]|'(.*?)'|(true|\d+)`)

// treeFor makes seeded content out of the paths, types, names and values that a query mentions.
func treeFor(sql string) *content.Node {
	paths, types, names, values := []string{"/"}, []string{content.UnstructuredType}, []string{"other"}, []string{"other", "-5"}
	for _, m := range sqlParts.FindAllStringSubmatch(sql, -1) {
		switch {
		case m[2] != "":
			types = append(types, m[2])
		case m[3] != "":
			paths, values = append(paths, m[3]), append(values, m[3])
		case m[4] != "" && m[4] != "jcr:path" && m[4] != "jcr:score":
			names = append(names, strings.ReplaceAll(m[4], "*", "any"))
		case m[4] == "":
			values = append(values, strings.ReplaceAll(m[5]+m[6], "%", ""))
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(options []string) string { return options[random.IntN(len(options))] }
	root := &content.Node{Type: "rep:root", Props: content.Properties{}}
	for i := range 150 {
		n := grow(root, pick(paths))
		for range random.IntN(5) {
			n = grow(n, pick([]string{pick(values), pick(values), fmt.Sprint("n", i)}))
		}
		n.Type = pick(types)
		for range random.IntN(len(names) + 2) {
			property := "/" + pick(names)
			grow(n, content.Parent(property)).Props[content.Name(property)] = content.String(pick(values))
			delete(n.Props, content.PrimaryTypeProp)
		}
	}
	return root
}

// grow returns the node at a path below n, and makes it if need be.
func grow(n *content.Node, path string) *content.Node {
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' }) {
		if n.Child(name) == nil {
			n.Children = append(n.Children, &content.Node{Name: name, Type: content.UnstructuredType, Props: content.Properties{}})
		}
		n = n.Child(name)
	}
	return n
}
