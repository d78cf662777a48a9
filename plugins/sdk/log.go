package sdk

import (
	"context"
	"log/slog"
	"strings"
)

// Log returns a logger whose lines the server keeps with the plugin's output.
func (j *Job) Log() *slog.Logger { return slog.New(logHandler{host: j.host}) }

// logHandler flattens a record into "message key=value …" for the host.
type logHandler struct {
	host  Host
	group string // the prefix of further keys
	attrs string
}

func (logHandler) Enabled(context.Context, slog.Level) bool { return true }

func (h logHandler) Handle(_ context.Context, record slog.Record) error {
	for attr := range record.Attrs {
		h.attrs += h.format(attr)
	}
	h.host.Log(record.Level, record.Message+h.attrs)
	return nil
}

func (h logHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	var more strings.Builder
	for _, attr := range attrs {
		more.WriteString(h.format(attr))
	}
	h.attrs += more.String()
	return h
}

func (h logHandler) WithGroup(name string) slog.Handler {
	h.group += name + "."
	return h
}

func (h logHandler) format(attr slog.Attr) string {
	return " " + h.group + attr.Key + "=" + attr.Value.Resolve().String()
}
