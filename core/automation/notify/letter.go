package notify

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wftui/wftui/core/access"
	"github.com/wftui/wftui/core/automation/mailqueue"
	"github.com/wftui/wftui/core/text"
	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/storage"
)

const (
	// channelItems is the most stories that one post to a channel lists.
	channelItems = 10
	// digestNoteRunes is the most that a letter with several stories quotes of each.
	digestNoteRunes = 500
)

// page is the stories that one reader is to be told.
type page struct {
	reader  *access.Identity
	choice  access.Notices
	stories []*story
	sights  []sight // of each story
	more    int     // stories that are only counted
	counts  map[event]int
	overdue int
}

func (p *page) add(s *story, seen sight, most int) {
	if len(p.stories) < most {
		p.stories, p.sights = append(p.stories, s), append(p.sights, seen)
	} else {
		p.more++
	}
	p.counts[s.Event]++
	if s.Overdue {
		p.overdue++
	}
}

// mailing is what becomes of one digest.
type mailing struct {
	letters []*letter
	putOff  []*page // for those who want one email a day
}

type letter struct {
	origin   mailqueue.Origin
	content  mail.Content
	audience mailqueue.Audience
}

// write gives one letter to all the readers who are told the same.
func (n *Notifier) write(directory *Directory, d *digest, waiting []*notice) (written mailing) {
	same := map[mail.Content]*letter{}
	for _, p := range n.pages(directory, d, waiting) {
		if p.choice == access.Daily && d.Via == byMail {
			written.putOff = append(written.putOff, p)
			continue
		}
		p.more += d.Unlisted
		origin, content := p.origin(), n.render(directory.store, p.kind(), p.report())
		if same[content] == nil {
			same[content] = &letter{origin: origin, content: content}
			written.letters = append(written.letters, same[content])
		}
		audience := &same[content].audience
		if d.Via == byWebhook {
			audience.Channel = d.To
		} else {
			audience.To = append(audience.To, p.reader.Name)
		}
	}
	for _, letter := range written.letters {
		letter.audience.To = mailqueue.Resolve(directory.store, letter.audience.To, nil).To
	}
	return written
}

// pages deals a digest's stories out to their readers, in order of name.
func (n *Notifier) pages(directory *Directory, d *digest, waiting []*notice) (dealt []*page) {
	teller, pages, most := n.storyteller(directory, d.Via, waiting), map[string]*page{}, mail.MaxItems
	if d.Via == byWebhook {
		most = channelItems
	}
	for _, told := range waiting {
		s := teller.tell(told)
		if s == nil {
			continue
		}
		for _, name := range s.readersIn(d) {
			p, known := pages[name]
			if !known {
				p = directory.blankPage(name, d.Via)
				pages[name] = p
			}
			if p == nil {
				continue
			}
			if seen := directory.sightOf(s, p.reader, d.Via); seen != hidden {
				p.add(s, seen, most)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(pages)) {
		if p := pages[name]; p != nil && len(p.stories) > 0 {
			dealt = append(dealt, p)
		}
	}
	return dealt
}

func (s *story) readersIn(d *digest) []string {
	switch {
	case d.Via == byMail:
		return s.readers
	case d.Via == byWebhook || slices.Contains(s.readers, d.To):
		return []string{d.To}
	default:
		return nil
	}
}

// blankPage returns nil for someone who cannot be written to, or does not want to be.
func (d *Directory) blankPage(name string, via route) *page {
	who := d.Identity(name)
	if who == nil {
		return nil
	}
	choice := access.Get(d.store, name).Notices
	if via != byWebhook && (choice == access.Never || len(mailqueue.Resolve(d.store, []string{name}, nil).To) == 0) {
		return nil
	}
	return &page{reader: who, choice: choice, counts: map[event]int{}}
}

func (p *page) total() int { return len(p.stories) + p.more }

func (p *page) kind() mail.Kind {
	switch p.total() {
	case p.counts[taskWaits]:
		return mail.Task
	case p.counts[hasEnded] + p.counts[wentLive]:
		return mail.Ended
	default:
		return mail.Notice
	}
}

func (p *page) origin() mailqueue.Origin {
	origin := mailqueue.Origin{Kind: string(p.kind())}
	if p.total() == 1 {
		origin.Instance = p.stories[0].Instance
	}
	return origin
}

func (p *page) report() mail.Report {
	report := mail.Report{Heading: p.summary(), More: p.more}
	for i, s := range p.stories {
		w := s.words()
		if p.sights[i] == concealed {
			w.item.Title, w.item.Payload = fmt.Sprint("request ", s.Instance), ""
		}
		if p.total() == 1 {
			report.Heading, report.Note = w.lead+w.item.Title, w.note
		} else {
			w.item.Note = fmt.Sprintf("%.*s", digestNoteRunes, text.Line(w.note))
		}
		report.Items = append(report.Items, w.item)
	}
	return report
}

// summary counts the stories by what they tell, with what needs doing first.
func (p *page) summary() string {
	var parts []string
	counted := 0
	count := func(n int, noun, after string) {
		if n > 0 {
			parts = append(parts, text.Count(n, noun)+after)
			counted += n
		}
	}
	count(p.counts[stepFailed], "failed step", "")
	count(p.counts[wasRejected], "rejection", "")
	if p.overdue > 0 {
		count(p.counts[taskWaits], "task", fmt.Sprintf(", %d overdue", p.overdue))
	} else {
		count(p.counts[taskWaits], "new task", "")
	}
	count(p.counts[commented]+p.counts[mentioned], "comment", "")
	count(p.counts[wentLive], "page", " live")
	count(p.counts[hasEnded], "request", " ended")
	count(p.total()-counted, "notice", "")
	return strings.Join(parts, ", ")
}

// render lets no template lose a notice: if an overridden one goes wrong, the built-in one is used.
func (n *Notifier) render(r storage.Reader, kind mail.Kind, report mail.Report) mail.Content {
	content, err := n.Templates.For(r, kind).Render(report)
	if err != nil {
		n.Logger.Error("a mail template failed", "kind", kind, "error", err)
		content, _ = mail.Template{}.Render(report) // at worst it is cut off at the size limit
	}
	return content
}
