// Package survival holds only tests. They drive the real igcfuzz program through what a night
// brings: compilers that misbehave, signals, kill -9 and a full disk.
package survival
