package xliff

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/text"
)

// MaxBytes bounds a translation.
const MaxBytes = 4 << 20

type document struct {
	XMLName xml.Name `xml:"xliff"`
	Version string   `xml:"version,attr"`
	Files   []struct {
		Original string `xml:"original,attr"`
		Language string `xml:"target-language,attr"`
		Body     group  `xml:"body"`
	} `xml:"file"`
}

type group struct {
	Groups []group          `xml:"group"`
	Units  []translatedUnit `xml:"trans-unit"`
}

func (g group) appendUnits(units []translatedUnit) []translatedUnit {
	for _, inner := range g.Groups {
		units = inner.appendUnits(units)
	}
	return append(units, g.Units...)
}

type translatedUnit struct {
	ID     string `xml:"id,attr"`
	Source inline `xml:"source"`
	Target inline `xml:"target"`
}

// inline is words and placeholders. The text of a piece of markup is its id.
type inline []piece

// UnmarshalXML implements xml.Unmarshaler.
func (in *inline) UnmarshalXML(decoder *xml.Decoder, _ xml.StartElement) error {
	var words strings.Builder // a run is one piece, however tools have cut it
	endRun := func() {
		if words.Len() > 0 {
			*in = append(*in, piece{text: words.String()})
			words.Reset()
		}
	}
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			endRun()
			return nil
		}
		switch token := token.(type) {
		case xml.CharData:
			words.Write(token)
		case xml.StartElement:
			id := slices.IndexFunc(token.Attr, func(a xml.Attr) bool { return a.Name.Local == "id" })
			if name := token.Name.Local; (name == "ph" || name == "x") && id >= 0 {
				endRun()
				*in, err = append(*in, piece{text: token.Attr[id].Value, markup: true}), decoder.Skip()
			} else if name != "mrk" { // with which tools mark sentences
				line, _ := decoder.InputPos()
				err = fmt.Errorf("line %d: <%.40s> cannot stand in a text; keep the source's <ph> placeholders, and add no tags", line, name)
			}
		}
		if err != nil {
			return err
		}
	}
}

func parse(written string) (parsed document, err error) {
	if len(written) > MaxBytes {
		return parsed, fmt.Errorf("it is larger than %d MiB", MaxBytes>>20)
	}
	decoder := xml.NewDecoder(text.Decode(strings.NewReader(written)))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	switch err = decoder.Decode(&parsed); {
	case errors.Is(err, io.EOF):
		err = errors.New("it is not XML")
	case err == nil && !strings.HasPrefix(parsed.Version, "1."):
		err = fmt.Errorf("its version is %.10q; save it as XLIFF 1.2", parsed.Version)
	case err == nil && len(parsed.Files) != 1:
		err = fmt.Errorf("it must hold one <file>, and holds %d", len(parsed.Files))
	}
	return parsed, err
}
