package model

import (
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/wftui/wftui/core/data"
	"github.com/wftui/wftui/core/text"
)

// resultType is what the place of an expression needs it to give.
type resultType uint8

const (
	wantBool resultType = iota // a condition
	wantTime                   // a wait's `until`
	wantJSON                   // an argument
)

// result is what code gave. Only the field of the wanted type is set.
type result struct {
	Bool bool
	Time time.Time
	JSON data.Value
}

// convert's error continues a sentence that begins with the expression.
func (want resultType) convert(value any) (r result, err error) {
	switch want {
	case wantBool:
		r.Bool, err = toBool(value)
	case wantTime:
		r.Time, err = toTime(value)
	case wantJSON:
		r.JSON, err = toJSON(value)
	}
	return r, err
}

func toBool(value any) (bool, error) {
	holds, isBool := value.(bool)
	if value != nil && !isBool {
		return false, fmt.Errorf("gives %s, which is neither true nor false", show(value))
	}
	return holds, nil
}

func toTime(value any) (time.Time, error) {
	switch v := value.(type) {
	case nil:
		return time.Time{}, errors.New("gives no time, because it is not set")
	case time.Time:
		return v, nil
	case string:
		return parseTime(v, time.UTC)
	}
	const lastMillisecond = 253402300799999 // of the year 9999
	_, isDuration := value.(time.Duration)
	if number := reflect.ValueOf(value); !isDuration && (number.CanInt() || number.CanFloat()) {
		if ms := number.Convert(reflect.TypeFor[float64]()).Float(); ms >= 0 && ms <= lastMillisecond {
			return time.UnixMilli(int64(ms)).UTC(), nil
		}
	}
	return time.Time{}, fmt.Errorf("gives %s, which is not a time", show(value))
}

// parseTime reads a date, or the milliseconds that `--var k=v` passes as text.
func parseTime(written string, zone *time.Location) (time.Time, error) {
	const shortestMilliseconds = 12 // fewer digits are more likely a year, a date or seconds
	if number, ok := parseNumber(written); ok && len(written) >= shortestMilliseconds {
		return toTime(number.Native())
	}
	t, err := text.ParseTime(written, zone)
	if err != nil {
		return time.Time{}, fmt.Errorf("gives no time: %w", err)
	}
	return t, nil
}

func toJSON(value any) (data.Value, error) {
	if d, isDuration := value.(time.Duration); isDuration {
		value = text.FormatDuration(d)
	}
	encoded, err := data.Of(value)
	if err != nil {
		return nil, fmt.Errorf("gives %s, which JSON cannot hold", show(value))
	}
	if len(encoded) > maxArgsBytes {
		return nil, fmt.Errorf("gives more than %d MiB", maxArgsBytes>>20)
	}
	return encoded, nil
}

// show describes a value briefly, for an error message.
func show(value any) string {
	if s, isText := value.(string); isText {
		return fmt.Sprintf("the text %.60q", s)
	}
	return fmt.Sprintf("%.60s", fmt.Sprint(value))
}
