package host

import "testing"

func TestNoPartOfASecretIsShown(t *testing.T) {
	var log journal
	log.hide([]string{"before-it-changed"})
	log.hide([]string{"acme", "acme-9f8e7d", "padded ", "a+b/c==", "a b/c=", `say"\so`, "first line\r\n  second line", ""})
	for _, printed := range []string{
		"before-it-changed", "acme", "acme-9f8e7d", "padded", "a+b/c==", "a%2Bb%2Fc%3D%3D", "a%2Bb/c%3D%3D", `say\"\\so`, "second line",
		"a+b%2Fc%3D", "a%20b%2Fc%3D", "a%20b/c%3D",
	} {
		if got := log.redact("<" + printed + ">"); got != "<[secret]>" {
			t.Errorf("%s is shown as %s", printed, got)
		}
	}
}
