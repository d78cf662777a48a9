package scaffold

import (
	_ "embed" // for moduleSums
	"fmt"
	"go/parser"
	"go/token"
	"go/version"
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"

	"github.com/wftui/wftui/core"
	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/plugins"
)

// The module is published nowhere, so a plugin holds a copy of the packages that it needs.
const (
	module    = "github.com/wftui/wftui"
	goSDKDir  = "wftui-sdk"
	goVersion = "1.26.0"
)

// moduleSums has the lines of go.sum for the modules that those packages import.
//
//go:generate go test -run TestModuleSums -update
//go:embed modules.sum
var moduleSums string

var sourceTrees = map[string]fs.FS{"core": core.Source, "plugins": plugins.Source}

func goSDK(goMod, goSum []byte) (sdk files, err error) {
	sdk = files{}
	if err := copyPackage(sdk, "plugins/sdktest"); err != nil {
		return nil, err
	}
	header := "// A copy of wftui's SDK. `wftui plugin update-sdk` replaces this folder.\nmodule " + module + "\n"
	if sdk[goSDKDir+"/go.mod"], err = editModule([]byte(header), func(*modfile.File) error { return nil }); err != nil {
		return nil, err
	}
	if sdk["go.mod"], err = editModule(goMod, useSDK); err != nil {
		return nil, fault.Invalid.New("%v", err)
	}
	sums := slices.DeleteFunc(strings.Split(strings.ReplaceAll(string(goSum), "\r", "")+"\n"+moduleSums, "\n"), func(line string) bool { return line == "" })
	slices.Sort(sums)
	sdk["go.sum"] = []byte(strings.Join(slices.Compact(sums), "\n") + "\n")
	return sdk, nil
}

// copyPackage adds a package of this module, and all of the module that it imports.
func copyPackage(sdk files, dir string) error {
	top, below, _ := strings.Cut(dir, "/")
	tree, embedded := sourceTrees[top]
	if !embedded {
		return fmt.Errorf("the SDK must not need %s", dir)
	}
	entries, err := fs.ReadDir(tree, below)
	if err != nil {
		return fmt.Errorf("the SDK needs %s, which %s/source.go does not embed", dir, top)
	}
	for _, entry := range entries {
		name := path.Join(goSDKDir, dir, entry.Name())
		isTest := strings.HasSuffix(name, "_test.go") && entry.Name() != "example_test.go"
		if entry.IsDir() || isTest || sdk[name] != nil {
			continue
		}
		sdk[name], _ = fs.ReadFile(tree, path.Join(below, entry.Name())) // it is embedded
		for _, imported := range ownImports(name, sdk[name]) {
			if err := copyPackage(sdk, imported); err != nil {
				return err
			}
		}
	}
	return nil
}

func ownImports(name string, source []byte) (dirs []string) {
	parsed, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
	if err != nil {
		return nil // it is not Go, like plugin.proto
	}
	for _, spec := range parsed.Imports {
		if dir, isOwn := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module+"/"); isOwn {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// useSDK points a plugin's module at the copy, in place of any checkout that it named before.
func useSDK(file *modfile.File) error {
	if err := file.AddRequire(module, "v0.0.0"); err != nil {
		return err
	}
	return file.AddReplace(module, "", "./"+goSDKDir, "")
}

// editModule edits a go.mod, and raises its Go version and its requirements to the SDK's. With all of
// those listed, it builds without `go mod tidy`.
func editModule(source []byte, edit func(*modfile.File) error) ([]byte, error) {
	file, err := modfile.Parse("go.mod", source, nil)
	if err == nil && (file.Go == nil || version.Compare("go"+file.Go.Version, "go"+goVersion) < 0) {
		err = file.AddGoStmt(goVersion)
	}
	if err == nil {
		err = edit(file)
	}
	if err != nil {
		return nil, err
	}
	requires := slices.Clone(file.Require)
	for line := range strings.Lines(moduleSums) {
		fields := strings.Fields(line)
		needed := modfile.Require{Indirect: file.Module.Mod.Path != module}
		needed.Mod.Path, needed.Mod.Version = fields[0], strings.TrimSuffix(fields[1], "/go.mod")
		switch i := slices.IndexFunc(requires, func(r *modfile.Require) bool { return r.Mod.Path == needed.Mod.Path }); {
		case i < 0:
			requires = append(requires, &needed)
		case semver.Compare(requires[i].Mod.Version, needed.Mod.Version) < 0:
			requires[i] = &modfile.Require{Mod: needed.Mod, Indirect: requires[i].Indirect}
		}
	}
	file.SetRequireSeparateIndirect(requires)
	file.Cleanup()
	return file.Format()
}
