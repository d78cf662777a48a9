package scaffold

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wftui/wftui/fixtures/need"
)

var update = flag.Bool("update", false, "rewrite modules.sum")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestModuleSums(t *testing.T) {
	listed := must(exec.Command("go", "list", "-deps", "-f", "{{with .Module}}{{.Path}} {{.Version}}{{end}}", module+"/plugins/sdktest").Output())
	modules := strings.Split(string(listed), "\n")
	var want strings.Builder
	for line := range strings.Lines(string(must(os.ReadFile(filepath.Join(need.Checkout(t), "go.sum"))))) {
		fields := strings.Fields(line)
		if slices.Contains(modules, fields[0]+" "+strings.TrimSuffix(fields[1], "/go.mod")) {
			want.WriteString(line)
		}
	}
	if *update {
		must(0, os.WriteFile("modules.sum", []byte(want.String()), 0o666))
	} else if moduleSums != want.String() {
		t.Error("the SDK's modules have changed; run `go generate` in this package")
	}
}

func TestUpdatingMovesAPluginOffItsCheckout(t *testing.T) {
	dir := t.TempDir()
	must(0, files{
		"go.mod": []byte("module example.com/acme\n\ngo 1.26.8\n\nreplace " + module + " => \"/home/me/wftui\"\n\n" +
			"require (\n\t" + module + " v0.0.0\n\texample.com/own v1.0.0\n\tgoogle.golang.org/grpc v1.0.0 // indirect\n\tgolang.org/x/net v0.999.0\n)\n"),
		"go.sum":                       []byte("example.com/own v1.0.0 h1:own=\r\n"),
		"main.go":                      []byte("package main\n"),
		"wftui-sdk/plugins/sdk/old.go": []byte("package sdk\n"),
	}.write(dir))
	must(UpdateSDK(dir))

	read := func(name string) string {
		content, _ := os.ReadFile(filepath.Join(dir, name))
		return string(content)
	}
	all := read("go.mod") + read("go.sum") + read("main.go") + read("wftui-sdk/plugins/contract/plugin.proto")
	for _, want := range []string{"=> ./wftui-sdk", "go 1.26.8", "example.com/own v1.0.0\n", "x/net v0.999.0", "h1:own=\n", "package main", "service Plugin"} {
		if !strings.Contains(all, want) {
			t.Errorf("%q is missing; go.mod is\n%s", want, read("go.mod"))
		}
	}
	if strings.Contains(all, "/home/me") || strings.Contains(all, "grpc v1.0.0") || read("wftui-sdk/plugins/sdk/old.go") != "" {
		t.Errorf("something old has stayed; go.mod is\n%s", read("go.mod"))
	}
}
