package workspace

import (
	"github.com/wftui/wftui/core/service"
	"github.com/wftui/wftui/mail"
	"github.com/wftui/wftui/mail/smtp"
	"github.com/wftui/wftui/mail/webhook"
)

func (w *Workspace) mailConfig(settings Settings) (config service.MailConfig, err error) {
	config = service.MailConfig{Encoder: smtp.Encoder(settings.SMTP.From), Command: settings.SSH.Command}
	if len(settings.Webhooks) > 0 {
		config.Webhooks, config.Channels = webhook.New(settings.Webhooks, w.Dir), settings.Webhooks.Groups()
	}
	if config.Templates, err = mail.LoadTemplates(w.Path(templateDir)); err == nil && settings.SMTP.IsSet() {
		config.Sender, err = smtp.New(settings.SMTP, w.Dir)
	}
	return config, err
}
