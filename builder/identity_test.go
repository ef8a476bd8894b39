package builder

import (
	"testing"

	"github.com/opgen/opgen/surrogate"
)

// Run stores name the surrogates that rest on them, as earlier releases did.
func TestStoredIdentitiesStay(t *testing.T) {
	for name, want := range map[string]string{"well": "cedec9ff93e53fff", "rod": "3083257b7a950f55", "ramp": "da24be3c46bee269"} {
		s, err := surrogate.ReadLock("../testdata/formats/1/" + name + "/" + surrogate.LockFile)
		if err != nil {
			t.Fatal(err)
		}
		if got := surrogateID(s); got != want {
			t.Errorf("%s is %s, and was %s", name, got, want)
		}
	}
}
