// Package plugins holds the SDKs, the host of plugin processes and the parts that come with wftui, in
// the packages below it. It has no code of its own.
package plugins

import "embed"

// Source has the SDK of each language. `wftui plugin new` copies it.
//
//go:embed sdk/*.go sdktest/*.go inprocess/*.go contract/*.go contract/plugin.proto
//go:embed internal/batch/*.go internal/convert/*.go internal/sandbox/*.go internal/wire/*.go
//go:embed script/python/*.py script/node/*.js
var Source embed.FS
