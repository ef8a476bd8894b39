package templates

import "embed"

// Scaffold holds what opgen init writes, as text templates under scaffold/.
//
//go:embed scaffold
var Scaffold embed.FS
