package surrogate

import "regexp"

var checksumLine = regexp.MustCompile(`"checksum": "\w*"`)

// Reseal gives an edited lock file the checksum that fits it.
func Reseal(text []byte) []byte {
	return checksumLine.ReplaceAllLiteral(text, []byte(`"checksum": "`+checksum(text)+`"`))
}
