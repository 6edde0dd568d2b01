package warning

import "testing"

func TestSpecifications(t *testing.T) {
	for _, test := range []struct {
		spec      string
		n         Number
		on, fatal bool
	}{
		{"", PartialMatch, true, false},
		{"", UnusedStrict, false, false},
		{"-8", PartialMatch, false, false},
		{"-a+8", PartialMatch, true, false},
		{"-a+8", RedundantCase, false, false},
		{"-5..10", PartialMatch, false, false},
		{"-5..10", RedundantCase, true, false},
		{"@27", UnusedStrict, true, true},
		{"+1..1000", UnusedStrict, true, false},
		{"Z", UnusedStrict, true, false},
		{"p", PartialMatch, false, false},
		{"-partial-match", PartialMatch, false, false},
		{"@unused-var-strict", UnusedStrict, true, true},
	} {
		s := Default()
		if err := s.Enable(test.spec); err != nil {
			t.Error(err)
		}
		if on, fatal := s.Active(test.n); on != test.on || fatal != test.fatal {
			t.Errorf("after %q, warning %d is on: %t, fatal: %t", test.spec, test.n, on, fatal)
		}
	}
}

func TestIllFormedSpecifications(t *testing.T) {
	s := Default()
	for _, spec := range []string{"8", "+", "+9..", "+9..3", "+8 +9", "!"} {
		if s.Enable(spec) == nil {
			t.Errorf("the warnings %q are accepted", spec)
		}
	}
	for _, spec := range []string{"foo", "+", "+++foo", "+foo!"} {
		if s.SetAlerts(spec) == nil {
			t.Errorf("the alerts %q are accepted", spec)
		}
	}
}

func TestFatalWarningsStayOff(t *testing.T) {
	s := Default()
	if err := s.MakeFatal("+a"); err != nil {
		t.Fatal(err)
	}
	if on, fatal := s.Active(UnusedStrict); on || !fatal {
		t.Errorf("warning 27 is on: %t, fatal: %t", on, fatal)
	}
}

func TestAlerts(t *testing.T) {
	outer := Default()
	s := outer
	if err := s.SetAlerts("@all--foo-bar"); err != nil {
		t.Fatal(err)
	}
	for kind, want := range map[string][2]bool{"foo": {true, false}, "bar": {false, true}, "baz": {true, true}, "deprecated": {true, true}} {
		if on, fatal := s.ActiveAlert(kind); [2]bool{on, fatal} != want {
			t.Errorf("alert %s is on: %t, fatal: %t", kind, on, fatal)
		}
		if on, fatal := outer.ActiveAlert(kind); !on || fatal {
			t.Errorf("alert %s has changed outside the scope", kind)
		}
	}
}

func TestTitles(t *testing.T) {
	for want, w := range map[string]Warning{
		"Warning 8 [partial-match]":                        {Number: PartialMatch},
		"Error (warning 51 [wrong-tailcall-expectation])":  {Number: WrongTailcall, IsError: true},
		"Warning 73 [generative-application-expects-unit]": {Number: GenerativeUnit},
		"Alert deprecated":                                 {Number: Alert, Alert: "deprecated"},
		"Error (alert unsafe)":                             {Number: Alert, Alert: "unsafe", IsError: true},
	} {
		if got := w.Title(); got != want {
			t.Errorf("the title is %q, want %q", got, want)
		}
	}
}

// Turning all warnings off undoes any specification.
func FuzzSpecification(f *testing.F) {
	f.Add("+a-4@8..11-partial-match")
	f.Add("@all--foo")
	f.Fuzz(func(t *testing.T, spec string) {
		s := Default()
		_, _ = s.Enable(spec), s.SetAlerts(spec)                                  // either may be ill formed
		if err := s.Enable("-a"); err != nil || s.on[0]>>1 != 0 || s.on[1] != 0 { // there is no warning 0
			t.Errorf("after %q, -a leaves %x: %v", spec, s.on, err)
		}
	})
}
