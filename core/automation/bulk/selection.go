package bulk

import (
	"iter"
	"path"
	"strings"

	"github.com/wftui/wftui/core/fault"
	"github.com/wftui/wftui/core/site/content"
	"github.com/wftui/wftui/core/workflow/engine"
)

// Select applies a relative path to each hit, and keeps the first of each payload.
func Select(hits iter.Seq2[string, error], relative string) (payloads []string, err error) {
	if strings.HasPrefix(relative, "/") {
		return nil, fault.Invalid.New("the relative path %q must not start with a slash", relative)
	}
	seen := map[string]struct{}{}
	for payload, err := range hits {
		if err == nil {
			payload, err = applyRelative(payload, relative)
		}
		if err != nil {
			return nil, err
		}
		if _, repeated := seen[payload]; repeated {
			continue
		}
		if len(payloads) == MaxPayloads {
			return nil, fault.Invalid.New("the selection has more than %d payloads; narrow it, and run it in parts", MaxPayloads)
		}
		payloads, seen[payload] = append(payloads, payload), struct{}{}
	}
	return payloads, nil
}

func applyRelative(hit, relative string) (string, error) {
	if relative == "" || engine.IsURL(hit) {
		return hit, nil
	}
	return content.CleanPath(path.Join(hit, relative))
}

// Listed gives a list's payloads as hits.
func Listed(payloads []string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		for _, payload := range payloads {
			if !yield(payload, nil) {
				return
			}
		}
	}
}
