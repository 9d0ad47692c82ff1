// Package mathcheck holds the oracle's bounds for math functions to MPFR, to CPU runtimes and to IGC.
// It has only tests.
package mathcheck
