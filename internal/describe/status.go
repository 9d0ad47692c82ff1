package describe

import (
	"cmp"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs/database"
)

// Kind says in a word or two what a signature's symptom is.
func Kind(symptom string) string {
	switch finding.Outcome(symptom) {
	case finding.WrongCode:
		return "wrong code"
	case finding.CompilerCrash, finding.TranslatorCrash:
		return "crash"
	case finding.CompilerError, finding.TranslatorError:
		return "error"
	case finding.Timeout:
		return "hang"
	case finding.InvalidSPIRV:
		return "invalid SPIR-V"
	}
	return symptom
}

// Status returns a known bug's status, and "" for any other finding. Links without a status are upstream threads.
func Status(f *finding.Finding) database.Status {
	switch {
	case !f.Known:
		return ""
	case f.Status != "":
		return database.Status(f.Status)
	case len(f.Links) > 0:
		return database.Filed
	}
	return database.Unfiled
}

// Filed reports whether a finding is a known bug that upstream has: in its own thread or in another's.
func Filed(f *finding.Finding) bool {
	status := Status(f)
	return status == database.Filed || status == database.Duplicate
}

// whyNotAgain returns what to do about a finding that is filed or fixed.
func whyNotAgain(f *finding.Finding) string {
	known := "This is a known bug (" + cmp.Or(f.KnownAs, f.ID) + ")"
	switch Status(f) {
	case database.Fixed:
		return known + " that is on record as fixed. Try a newer compiler, and file it only if it shows in one that has the fix."
	case database.Duplicate:
		return known + ", marked as a duplicate of another. Add what is new to that one's thread."
	}
	return known + ". Do not file it a second time."
}

// Standing says what is known of a bug that may still be filed, and is empty for a new one.
func Standing(f *finding.Finding) string {
	name := cmp.Or(f.KnownAs, f.ID)
	switch {
	case f.Returned && len(f.Links) > 0:
		return "This bug, " + name + ", was fixed and is back. Check that this compiler should have the fix, and read its upstream links before you file it anew."
	case f.Returned:
		return "This bug, " + name + ", was fixed and is back. Check that this compiler should have the fix."
	case Status(f) == database.Unfiled:
		return "This bug is known to igcfuzz, as " + name + ", and is not yet filed."
	case Status(f) == database.Ignored:
		return "This bug is known to igcfuzz, as " + name + ", and is marked as ignored."
	}
	return ""
}

// LinksHeading says what a finding's links are.
func LinksHeading(f *finding.Finding) string {
	switch {
	case f.Returned:
		return "Earlier threads and fixes"
	case Status(f) == database.Fixed:
		return "The fix, or threads on it"
	}
	return "Related"
}
