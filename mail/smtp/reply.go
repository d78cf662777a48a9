package smtp

import (
	"errors"
	"fmt"
	"net/textproto"
	"regexp"
	"slices"
	"strings"

	"github.com/wftui/wftui/mail"
)

// stage is what the server was replying to.
type stage int

const (
	atRecipient stage = iota
	atData
	atEnd // it has had the whole message
)

var (
	enhancedCode = regexp.MustCompile(`^[45]\.\d{1,3}\.\d{1,3}\b`) // of RFC 3463
	// Servers without enhanced codes say in words that the trouble is the sender's.
	sendersTrouble = regexp.MustCompile(`(?i)relay|sending (quota|limit|rate)|rate limit|too many|authenticat`)
)

// Replies that concern the account or the connection, so that no other message would fare better.
var (
	accountReplies = []int{421, 432, 454, 530, 534, 535}
	accountCodes   = []string{
		"5.4.5",          // Gmail's daily quota
		"5.1.7", "5.1.8", // the sender's address, or Microsoft's ban on it
		"5.1.90",             // Microsoft's daily quota
		"5.2.251", "5.2.252", // Microsoft: the account may not send as `from`
		"5.7.60",
	}
	// Microsoft's quotas, among them the sender's own full mailbox. At RCPT these are the recipient's.
	accountCodesAtEnd = []string{"5.2.0", "5.2.2"}
)

// classify decides what a failed exchange means for the message. A 5xx reply is final by the standard,
// but providers also give it for a quota or a wrong setting, and the message must outlive those.
func classify(err error, at stage) error {
	reply, answered := errors.AsType[*textproto.Error](err)
	if !answered {
		failure := &mail.Failure{Outcome: mail.Deferred, Cause: fmt.Errorf("the server did not answer: %w", err)}
		if at == atEnd {
			failure.Outcome = mail.Unknown
		}
		return failure
	}
	said, code := fmt.Errorf("%d %.300s", reply.Code, reply.Msg), enhancedCode.FindString(reply.Msg)
	switch {
	case slices.Contains(accountReplies, reply.Code), slices.Contains(accountCodes, code), at == atEnd && slices.Contains(accountCodesAtEnd, code):
		return &mail.Failure{Outcome: mail.Unreachable, Cause: fmt.Errorf("the server takes no mail from this account for now; check its quota and `smtp.from`: %w", said)}
	case reply.Code < 500:
		return &mail.Failure{Outcome: mail.Deferred, Cause: said}
	case strings.HasPrefix(code, "5.7."), sendersTrouble.MatchString(reply.Msg):
		// A policy may concern one recipient or all, so the others are still tried.
		return &mail.Failure{Outcome: mail.Deferred, Cause: fmt.Errorf("the server's policy refuses it for now; check that this account may send there: %w", said)}
	default:
		return &mail.Failure{Outcome: mail.Rejected, Cause: said}
	}
}
