package frontmatter

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlStatement is a table's header or an assignment, and where it stands in the text.
type tomlStatement struct {
	path                 []string // from the top, with the position of each table in an array
	isHeader             bool
	start, end           int // of its whole lines
	valueStart, valueEnd int
}

func tomlStatements(inner string) (statements []tomlStatement, err error) {
	// The parser takes no lone CR. This keeps every offset.
	inner = strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(inner)
	var parser unstable.Parser
	parser.Reset([]byte(inner))
	var section []string
	lengths := map[string]int{} // of each array of tables so far, by its path
	for parser.NextExpression() {
		expression := parser.Expression()
		keys, keysStart, keysEnd := tomlKeys(expression)
		s := tomlStatement{isHeader: expression.Kind != unstable.KeyValue, valueEnd: keysEnd}
		if s.isHeader {
			section = headerPath(keys, expression.Kind == unstable.ArrayTable, lengths)
			s.path = section
		} else {
			s.path = slices.Concat(section, keys)
			s.valueStart = len(inner) - len(strings.TrimLeft(inner[keysEnd:], " \t="))
			s.valueEnd = int(expression.Raw.Offset + expression.Raw.Length)
		}
		s.start = strings.LastIndexByte(inner[:keysStart], '\n') + 1
		s.end = s.valueEnd + strings.IndexByte(inner[s.valueEnd:], '\n') + 1
		statements = append(statements, s)
	}
	return statements, parser.Error()
}

func tomlKeys(expression *unstable.Node) (keys []string, start, end int) {
	for key := expression.Key(); key.Next(); {
		if keys == nil {
			start = int(key.Node().Raw.Offset)
		}
		keys, end = append(keys, string(key.Node().Data)), int(key.Node().Raw.Offset+key.Node().Raw.Length)
	}
	return keys, start, end
}

// headerPath follows a header's keys, each of which means the latest table if it names an array of them.
func headerPath(keys []string, addsTable bool, lengths map[string]int) (path []string) {
	for i, key := range keys {
		path = append(path, key)
		array := strings.Join(path, "\x00")
		if addsTable && i == len(keys)-1 {
			lengths[array]++
		}
		if lengths[array] > 0 {
			path = append(path, strconv.Itoa(lengths[array]-1))
		}
	}
	return path
}
