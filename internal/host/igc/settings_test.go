package igc

import "testing"

func TestWithSetting(t *testing.T) {
	for _, test := range [][3]string{
		{"", "A=1", "-igc_opts 'A=1'"},
		{"-cl-opt-disable", "", "-cl-opt-disable"},
		{"-cl-opt-disable", "A=1", "-cl-opt-disable -igc_opts 'A=1'"},
		{"-igc_opts 'B=2'", "A=1", "-igc_opts 'A=1,B=2'"},
		{"-igc_opts 'B=2,VISAOptions=-b'", "VISAOptions=-a", "-igc_opts 'B=2,VISAOptions=-a -b'"},
	} {
		if got := WithSetting(test[0], test[1]); got != test[2] {
			t.Errorf("WithSetting(%q, %q) = %q, want %q", test[0], test[1], got, test[2])
		}
	}
}
