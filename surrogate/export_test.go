package surrogate

import "regexp"

var anyChecksum = regexp.MustCompile(`"checksum": "\w*"`)

// Reseal gives an edited lock file the checksum that fits it.
func Reseal(text []byte) []byte {
	return anyChecksum.ReplaceAllLiteral(text, checksumLine(text))
}
