package realsite

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// The shape of a generated page, which is that of an average page of Adobe's sample site: 33 nodes in about 17 KB.
const (
	generatedPages      = 100
	containersPerPage   = 5
	textsPerContainer   = 5
	wordsPerText        = 25
	wordsInTheLanguage  = 5000
	lettersInALongWord  = 9
	lettersInAShortWord = 2
)

const pageOpening = `<?xml version="1.0" encoding="UTF-8"?>
<jcr:root xmlns:sling="http://sling.apache.org/jcr/sling/1.0" xmlns:cq="http://www.day.com/jcr/cq/1.0" xmlns:jcr="http://www.jcp.org/jcr/1.0"
    jcr:primaryType="cq:Page">
    <jcr:content jcr:primaryType="cq:PageContent" cq:template="/conf/bench/article" jcr:title="%s">
        <root jcr:primaryType="nt:unstructured">
`

const component = `            <%s
                jcr:created="{Date}2026-03-04T10:%02d:%02d.000+01:00"
                jcr:createdBy="admin"
                jcr:mixinTypes="[cq:LiveRelationship]"
                jcr:primaryType="nt:unstructured"
                sling:resourceType="bench/components/%s"
                text="&lt;p>%s&lt;/p>"`

// Generated returns samples of made-up words, for a run that is given no real ones.
func Generated() (pages []string) {
	random := rand.New(rand.NewPCG(1, 1))
	words := newLanguage(random)
	element := func(kind string, number int) string {
		return fmt.Sprintf(component, fmt.Sprint(kind, number), random.IntN(60), random.IntN(60), kind, words(wordsPerText))
	}
	for range generatedPages {
		var page strings.Builder
		fmt.Fprintf(&page, pageOpening, words(3))
		for container := range containersPerPage {
			page.WriteString(element("container", container) + ">\n")
			for text := range textsPerContainer {
				page.WriteString(element("text", text) + "/>\n")
			}
			fmt.Fprintf(&page, "            </container%d>\n", container)
		}
		pages = append(pages, page.String()+"        </root>\n    </jcr:content>\n</jcr:root>\n")
	}
	return pages
}

// newLanguage returns a writer of texts in which, as in real ones, a few words are common and most are rare.
func newLanguage(random *rand.Rand) func(words int) string {
	vocabulary := make([]string, wordsInTheLanguage)
	for i := range vocabulary {
		for range lettersInAShortWord + random.IntN(lettersInALongWord-lettersInAShortWord) {
			vocabulary[i] += string(rune('a' + random.IntN(26)))
		}
	}
	rank := rand.NewZipf(random, 1.1, 1, wordsInTheLanguage-1)
	return func(words int) string {
		text := make([]string, words)
		for i := range text {
			text[i] = vocabulary[rank.Uint64()]
		}
		return strings.Join(text, " ")
	}
}
