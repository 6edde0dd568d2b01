package gopass

import "testing"

func TestRequirement(t *testing.T) {
	const version = "v0.0.0-20270101000000-0123456789ab"
	for _, c := range []struct {
		name   string
		origin Origin
		want   string
	}{
		{"checkout", Origin{Version: version, dir: "/my src/graft"}, "v0.0.0\n\nreplace " + modulePath + ` => "/my src/graft"`},
		{"download", Origin{Version: version, sum: "h1:x", dir: "/modules/graft@" + version}, version},
		{"removed checkout", Origin{Version: version + "+dirty"}, version},
		{"unknown", Origin{}, "latest"},
	} {
		if got, want := c.origin.requirement(), "require "+modulePath+" "+c.want+"\n"; got != want {
			t.Errorf("%s: got %q, want %q", c.name, got, want)
		}
	}
}
