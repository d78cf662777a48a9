package model

import (
	"errors"
	"reflect"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
)

// compiledScript exists only in a worker process.
type compiledScript struct {
	program  *goja.Program
	hasCheck bool // it defines check() as in AEM; otherwise its last expression is the answer
}

func compileScript(source string) (*compiledScript, error) {
	tree, err := parser.ParseFile(nil, "script", source, 0, parser.WithDisableSourceMaps)
	if err != nil {
		return nil, err
	}
	rewriteScript(reflect.ValueOf(tree.Body), map[any]bool{})
	s := &compiledScript{hasCheck: declaresCheck(tree)}
	if !s.hasCheck && !endsInExpression(tree) {
		return nil, errors.New("it has no function check()")
	}
	s.program, err = goja.CompileAST(tree, false)
	return s, err
}

// rewriteScript adapts what Rhino would run differently. goja has no visitor, so this walks by reflection;
// seen is needed because its tree refers to each declaration twice.
func rewriteScript(v reflect.Value, seen map[any]bool) {
	switch v.Kind() {
	case reflect.Interface:
		dropLengthCall(v)
		rewriteScript(v.Elem(), seen)
	case reflect.Pointer:
		if seen[v.Interface()] {
			return
		}
		seen[v.Interface()] = true
		rewriteScript(v.Elem(), seen)
		if try, isTry := v.Interface().(*ast.TryStatement); isTry {
			guardTry(try)
		}
	case reflect.Slice:
		for i := range v.Len() {
			rewriteScript(v.Index(i), seen)
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			if field.CanSet() {
				rewriteScript(field, seen)
			}
		}
	}
}

// dropLengthCall rewrites Java's text.length() to text.length, since in JavaScript that is a number and cannot be called.
func dropLengthCall(v reflect.Value) {
	if call, ok := v.Interface().(*ast.CallExpression); ok && len(call.ArgumentList) == 0 {
		if member, ok := call.Callee.(*ast.DotExpression); ok && member.Identifier.Name == "length" {
			v.Set(reflect.ValueOf(member))
		}
	}
}

// guardTry has $screen see what a try block throws before the script's own catch or finally does.
func guardTry(try *ast.TryStatement) {
	wrapper, _ := parser.ParseFile(nil, "", "try {} catch (thrown) { $screen(thrown) }", 0) // which is valid
	inner := wrapper.Body[0].(*ast.TryStatement)
	inner.Body = try.Body
	try.Body = &ast.BlockStatement{LeftBrace: try.Body.LeftBrace, List: []ast.Statement{inner}, RightBrace: try.Body.RightBrace}
}

func declaresCheck(tree *ast.Program) bool {
	for _, statement := range tree.Body {
		var bindings []*ast.Binding
		switch s := statement.(type) {
		case *ast.FunctionDeclaration:
			bindings = []*ast.Binding{{Target: s.Function.Name}}
		case *ast.VariableStatement:
			bindings = s.List
		case *ast.LexicalDeclaration:
			bindings = s.List
		}
		for _, binding := range bindings {
			if name, ok := binding.Target.(*ast.Identifier); ok && name.Name == "check" {
				return true
			}
		}
	}
	return false
}

func endsInExpression(tree *ast.Program) bool {
	if len(tree.Body) == 0 {
		return false
	}
	_, ok := tree.Body[len(tree.Body)-1].(*ast.ExpressionStatement)
	return ok
}
