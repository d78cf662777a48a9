package demo

import (
	"time"

	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/data"
)

// publishing shows the built-in models that publish later, and that translate.
func publishing(s *script) {
	start := func(ago time.Duration, model, page string, variables data.Map) {
		s.at(ago, admin, call(api.Start, api.StartRequest{Model: model, Payload: sitePath + page, Variables: variables}))
	}
	start(6*hour, "scheduled_activation", "/on-board/pets", data.Map{"at": data.Text(s.now.Add(2*day).Format(time.DateOnly) + " 09:00 Europe/Berlin")})
	start(5*hour, "scheduled_deactivation", "/on-board/cafe", nil)
	start(4*hour, "translation", "/routes/gull-island", data.Map{"language": data.Text("fr")})
}
