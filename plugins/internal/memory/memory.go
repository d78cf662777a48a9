// Package memory measures a plugin's processes: for the host, which enforces their limit, and for the
// adapter of scripts, which stays below it.
package memory

// LimitVariable names the environment variable that gives a plugin its limit in bytes. It is unset if there is none.
const LimitVariable = "WFTUI_MEMORY_LIMIT"
