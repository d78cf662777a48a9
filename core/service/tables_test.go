package service_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The service authorises, audits and presents. Stored data belongs to the packages below it.
func TestTheServiceDeclaresNothingThatIsStored(t *testing.T) {
	declarations := []string{"storage.NewTable", "storage.Sequence", "storage.Keys", "scheduler.Declare", "scheduler.DeclareLanes"}
	names, err := filepath.Glob("*.go")
	if err != nil || len(names) == 0 {
		t.Fatal("no source was found: ", err)
	}
	files := token.NewFileSet()
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(files, name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			selector, isSelector := node.(*ast.SelectorExpr)
			if !isSelector {
				continue
			}
			if from, isName := selector.X.(*ast.Ident); isName && slices.Contains(declarations, from.Name+"."+selector.Sel.Name) {
				t.Errorf("%s uses %s.%s; move that to the package whose data it is", files.Position(node.Pos()), from.Name, selector.Sel.Name)
			}
		}
	}
}
