package script

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"

	"github.com/wftui/wftui/plugins/sdk"
)

// do carries out something that needs no answer.
func (c *conversation) do(a action) error {
	switch job := c.job; a.Op {
	case "set":
		c.set(a.Path, a.Values)
	case "add":
		job.Add(a.Path, a.Type)
		c.set(a.Path, a.Values)
	case "remove":
		job.Remove(a.Path)
	case "move":
		job.Move(a.Path, a.Target)
	case "write_file":
		return job.WriteFile(a.Path, a.Type, bytes.NewReader(a.Data))
	case "activate":
		job.Activate(a.Path)
	case "deactivate":
		job.Deactivate(a.Path)
	case "version":
		job.Version(a.Path, a.Text)
	case "set_vars":
		for name, value := range a.Values {
			job.SetVar(name, value)
		}
	case "route":
		job.Route(a.Text)
	case "start":
		job.Start(a.Model, a.Path, a.Values.Native())
	case "terminate":
		job.Terminate(a.Text)
	case "send":
		job.Send(sdk.Mail{To: a.To, Cc: a.Cc, Subject: a.Subject, Text: a.Text})
	case "comment":
		job.Comment(a.Text)
	case "done":
		job.Done()
	case "progress":
		job.Progress(a.Completed, a.Text)
	case "log":
		var level slog.Level
		_ = level.UnmarshalText([]byte(a.Level)) // any other word leaves it at info
		job.Log().Log(context.Background(), level, a.Text)
	default:
		return unknown(a)
	}
	return nil
}

// set writes the payload's properties if there is no path.
func (c *conversation) set(path string, values sdk.Map) {
	for name, value := range values {
		values[name] = c.withStoredType(path, name, value)
	}
	if path == "" {
		c.job.SetProps(values)
		return
	}
	for name, value := range values {
		if value.IsNull() {
			c.job.Set(path, name, nil)
		} else {
			c.job.Set(path, name, value)
		}
	}
}

// ask answers a question.
func (c *conversation) ask(ctx context.Context, a action) (any, error) {
	switch job := c.job; a.Op {
	case "props":
		c.part.readsProps.Store(true)
		props, err := job.Props()
		c.noteTypes(props)
		return encodeProps(props), err
	case "node":
		found, err := job.Node(cmp.Or(a.Path, job.Payload()))
		if found != nil {
			for _, node := range found.Walk("/") {
				c.noteTypes(node.Props)
			}
		}
		return encodeNode(found), err
	case "children":
		return job.Children(a.Path)
	case "query":
		return job.Query(ctx, a.Text)
	case "read_file":
		return c.readFile(a.Path)
	case "setting":
		return job.Setting(a.Text), nil
	default:
		return nil, unknown(a)
	}
}

func (c *conversation) readFile(path string) ([]byte, error) {
	found, err := c.job.Node(path)
	if err != nil {
		return nil, err
	}
	if found == nil {
		return nil, sdk.Permanent(fmt.Errorf("there is no node at %s", path))
	}
	binary, _, isFile := found.File()
	switch {
	case !isFile:
		return nil, sdk.Permanent(fmt.Errorf("%s is not a file or an asset", path))
	case binary.Size > maxFileBytes:
		return nil, sdk.Permanent(fmt.Errorf("%s is larger than the %d MiB that a script can read", path, maxFileBytes>>20))
	}
	stream, err := c.job.Open(binary)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	return io.ReadAll(stream)
}

func unknown(a action) error {
	return sdk.Permanent(fmt.Errorf("this wftui does not know the operation %.40q", a.Op))
}
