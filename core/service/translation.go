package service

import (
	"github.com/wftui/wftui/core/api"
	"github.com/wftui/wftui/core/site/translation"
	"github.com/wftui/wftui/core/site/translation/xliff"
)

func (in *view) exportXLIFF(request api.NodeRequest) (api.XLIFF, error) {
	payload, err := in.findPayload(request.Path)
	if err != nil {
		return api.XLIFF{}, err
	}
	source, err := translation.Source(in.r, payload.Path)
	if err != nil {
		return api.XLIFF{}, err
	}
	text, err := xliff.ExportDraft(payload.Path, source, payload.Root)
	return api.XLIFF{Path: payload.Path, Text: text}, err
}
