// Package crosscheck has only tests. They hold the oracle against real CPU OpenCL runtimes, which
// share no code with it.
package crosscheck
