// Package core holds the product's rules in the packages below it. It has no code of its own.
package core

import "embed"

// Source has the packages that the plugin SDK and its test kit import. `wftui plugin new` copies them.
//
//go:embed data/*.go fault/*.go internal/regex/*.go text/*.go workflow/step/*.go site/content/*.go site/query/*.go site/query/*/*.go site/reference/*.go
var Source embed.FS
