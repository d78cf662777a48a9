package engine

import (
	"errors"
	"testing"
)

func TestAFailureKeepsNoPieceOfASecret(t *testing.T) {
	keeper := secretKeeper{secrets: Secrets{"shop": func() (string, error) { return "q7Lm2Xw9+Rt4Zk/b3/Yc8==", nil }}}
	if _, err := keeper.read("shop"); err != nil {
		t.Fatal(err)
	}
	for message, want := range map[string]string{
		"401: bad key …/b3/Yc8==, sorry":             "401: bad key ……, sorry",
		"401: q7Lm2Xw9*** is unknown":                "401: …*** is unknown",
		`401: "q7Lm2Xw9\u002BRt4Zk/b3/Yc8==" is old`: `401: "…\u00…" is old`,
		"503: später": "503: später",
	} {
		failed := outcome{err: errors.New(message)}
		keeper.redact(&failed)
		if got := failed.err.Error(); got != want {
			t.Errorf("%q became %q, want %q", message, got, want)
		}
	}
}
